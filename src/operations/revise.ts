import { z } from "zod";
import { UsageError } from "../base/errors.ts";
import { shortId } from "../base/ids.ts";
import { conflictsOnSave } from "../graph/conflicts.ts";
import { type Edit, editEntry, RESTORE, supersede as replace } from "../memory/edit.ts";
import type { Entry } from "../memory/entry.ts";
import { admit } from "../memory/intake.ts";
import { requireEntry } from "../memory/lookup.ts";
import { refuseShared } from "../memory/revisions.ts";
import { makesClaims, writeAnchor } from "../verify/anchors.ts";
import { CONTENT_INPUT, FILES, finishJobs, flag, ID, WAIT } from "./inputs.ts";
import { type Context, defineOperation, type Operation, type Signature } from "./operation.ts";
import type { Claimed } from "./verify/claiming.ts";
import { confirmEntry } from "./verify/confirm.ts";
import { conflictNotices, conflictsSeenBy } from "./verify/conflicts.ts";
import { checkContext, claimsSentence, redactionNotice } from "./view.ts";

export const revise = defineOperation({
  name: "revise",
  description: "Change an entry. What it said before stays in its history.",
  examples: ['revise 3fa9c2 "We use pnpm 10"', "revise 3fa9c2 --tag tooling --importance 5"],
  access: "write",
  positionals: ["id", "text"],
  input: z.object({
    id: ID,
    text: z.string().optional().meta({ stdin: true, description: "The new text. `-` reads it from stdin." }),
    ...CONTENT_INPUT,
    files: FILES,
    confirm: flag("Say that it still holds, as `confirm` does."),
    pin: flag("Pin it; --no-pin unpins it."),
    wait: WAIT,
  }),
  tool: {
    description: "Correct, confirm or pin an entry; its history is kept.",
    fields: { id: "", text: "", tags: "", pin: "", files: "", confirm: "a stale note still holds" },
  },
  async run({ id, text, kind, tags, topic, importance, pin: pinned, files, confirm, wait }, context) {
    const { fields: change, redacted } = admit({ text, kind, tags, topic, importance, pinned });
    if (Object.values(change).every((value) => value === undefined) && !files?.length && !confirm) {
      throw new UsageError("Nothing to change. Give a new text, or another field.");
    }
    const { store, author } = context;
    const before = refuseShared(requireEntry(store, id));
    const isReworded = change.text !== undefined && change.text !== before.text;
    // A new text is anchored in any case, so confirming it would add nothing.
    const confirmed = confirm && !isReworded ? await confirmEntry(before, { files }, context) : undefined;
    const needsAnchor = !confirmed && (isReworded || files?.length) && makesClaims({ kind: kind ?? before.kind });
    const claimed = needsAnchor ? await reanchor(before, change.text ?? before.text, files, context) : undefined;
    const { entry, changed, conflicts } = store.write(() => {
      const edited = editEntry(store, before, { change, action: "revise", author });
      if (claimed) writeAnchor(store, edited.entry, claimed.anchor);
      return {
        ...edited,
        conflicts: isReworded ? conflictsSeenBy(edited.entry, conflictsOnSave(store, edited.entry)) : [],
      };
    });
    if (wait) await finishJobs(context);
    const report = confirmed ?? claimed?.report ?? { claims: [], warnings: [] };
    return {
      id: entry.id,
      changed: changed || Boolean(claimed),
      confirmed: Boolean(confirmed),
      redacted,
      conflicts,
      ...report,
    };
  },
  render({ id, changed, confirmed, claims }, { paint }) {
    const name = paint("id", shortId(id));
    if (!changed && !confirmed) return `${name} already says that.`;
    return `${confirmed ? "Confirmed" : "Revised"} ${name}.${claimsSentence(claims)}`;
  },
  notices: ({ redacted, warnings, conflicts }) => [
    ...redactionNotice(redacted),
    ...warnings,
    ...conflictNotices(conflicts),
  ],
});

async function reanchor(before: Entry, text: string, files: string[] | undefined, context: Context): Promise<Claimed> {
  const { checkoutOf } = await import("../verify/verdicts.ts");
  const { claimsFor } = await import("./verify/claiming.ts");
  return claimsFor({ text, files, before }, checkoutOf(before.project, checkContext(context)), context);
}

export const supersede = defineOperation({
  name: "supersede",
  description: "Mark one entry as replaced by another. The old one is kept, but no longer recalled.",
  examples: ["supersede 3fa9c2 b71e04"],
  access: "write",
  positionals: ["old", "new"],
  input: z.object({
    old: z.string().describe("The id of the entry that no longer holds."),
    new: z.string().describe("The id of the entry that replaces it."),
  }),
  tool: { set: "maintenance", description: "Mark one entry as replaced by another.", fields: { old: "", new: "" } },
  run(input, { store, author }) {
    return store.write(() => {
      const newer = requireEntry(store, input.new);
      return { id: replace(store, requireEntry(store, input.old), newer, author).id, superseded_by: newer.id };
    });
  },
  render: ({ id, superseded_by }, { paint }) =>
    `${paint("id", shortId(id))} is superseded by ${paint("id", shortId(superseded_by))}.`,
});

type FixedEdit = Operation & Signature<{ id: string }, { id: string; changed: boolean }>;

/** An operation that makes one fixed edit, after which the entry is `outcome`. */
function fixedEdit({ change, action }: Omit<Edit, "author">, outcome: string, description: string): FixedEdit {
  return defineOperation({
    name: action,
    description,
    examples: [`${action} 3fa9c2`],
    access: "write",
    positionals: ["id"],
    input: z.object({ id: ID }),
    run({ id }, { store, author }) {
      const { entry, changed } = editEntry(store, requireEntry(store, id), { change, action, author });
      return { id: entry.id, changed };
    },
    render: ({ id, changed }, { paint }) =>
      `${paint("id", shortId(id))} ${changed ? "is now" : "was already"} ${outcome}.`,
  });
}

export const pin = fixedEdit(
  { change: { pinned: true }, action: "pin" },
  "pinned",
  "Pin an entry, so that every conversation starts with it.",
);

export const unpin = fixedEdit({ change: { pinned: false }, action: "unpin" }, "unpinned", "Unpin an entry.");

export const restore: FixedEdit = {
  ...fixedEdit(RESTORE, "active", "Bring back an archived or superseded entry."),
  tool: { set: "maintenance", description: "Bring back an archived or superseded entry.", fields: { id: "" } },
};
