import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { isProofNote } from "../../knowledge/claims/commands/proof-notes.ts";
import { makesClaims } from "../../knowledge/claims/notes.ts";
import { markConfirmed, refuseChunk } from "../../store/entries/edit.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { requireEntry } from "../../store/entries/lookup.ts";
import { refuseReworded } from "../../store/entries/rebase.ts";
import { refuseRetired } from "../../store/entries/successors.ts";
import { flag, ID, REVISION } from "../inputs.ts";
import { type Context, defineOperation } from "../operation.ts";
import { checkContext, claimsSentence } from "../view.ts";
import type { ClaimReport } from "./anchor-wording.ts";

export const confirm = defineOperation({
  name: "confirm",
  description: "Say that a stale note still holds. It is then checked against the code as it is now.",
  examples: ["confirm 3fa9c2", "confirm 3fa9c2 --force"],
  access: "write",
  positionals: ["id"],
  input: z.object({
    id: ID,
    force: flag("Confirm it although something that it cites is gone, and stop checking that."),
    revision: REVISION.describe("The revision that you read. A note that was reworded since is not confirmed."),
  }),
  async run({ id, force, revision }, context) {
    const { store } = context;
    const entry = refuseRetired(store, requireEntry(store, id));
    if (revision) refuseReworded(store, entry, revision);
    return { id: entry.id, ...(await confirmEntry(entry, { force }, context)) };
  },
  render: ({ id, claims }, { paint }) => `Confirmed ${paint("id", shortId(id))}.${claimsSentence(claims)}`,
  notices: ({ warnings }) => warnings,
});

export async function confirmEntry(
  entry: Entry,
  { force, files }: { force?: boolean; files?: string[] },
  context: Context,
): Promise<ClaimReport> {
  const { store, author } = context;
  const id = shortId(refuseChunk(entry).id);
  if (!makesClaims(entry))
    throw new UserError(`${id} is a ${entry.kind}, a record of the past. Only notes are confirmed.`);
  if (isProofNote(entry)) throw new UserError(`${id} is evidence, which only a new run of \`moorline proof\` renews.`);
  const [{ checkoutOf, verdictsFor }, { anchorWording }] = await Promise.all([
    import("../../knowledge/claims/verdicts.ts"),
    import("./anchor-wording.ts"),
  ]);
  const checkout = checkoutOf(entry.project, checkContext(context));
  if (!checkout)
    throw new UserError(
      `${id} is global, or its project's files are not here, so there is no code to check it against.`,
    );

  const { lastRun } = await import("../../knowledge/claims/commands/runs.ts");
  if (lastRun(store, entry, checkout.root)?.failure) {
    throw new UserError(
      `The command of ${id} failed. Run \`moorline verify ${id}\` again, or change it with \`moorline verify with\`.`,
    );
  }
  const verdict = (await verdictsFor([entry], { ...checkContext(context), thorough: true })).get(entry.seq);
  if (!force && (verdict?.status === "contradicted" || verdict?.unmergedBranch || verdict?.isNotHere)) {
    throw new UserError(
      `${id} does not hold here: ${verdict.reason}. Revise its text, or forget it. ` +
        `If it is right as it stands, \`moorline confirm ${id} --force\` stops checking that.`,
    );
  }
  const { anchor, report, writeFor } = await anchorWording(
    { text: entry.text, files, before: entry, isConfirmed: true },
    checkout,
    context,
  );
  if (entry.shared) await (await import("../../transfer/share/share.ts")).rewriteCopy(context, entry, anchor);
  else store.write(() => writeFor(markConfirmed(store, entry, author)));
  return report;
}
