import { z } from "zod";
import { UsageError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { oneLine } from "../../base/text.ts";
import { makesClaims } from "../../knowledge/claims/notes.ts";
import { conflictsOnSave } from "../../knowledge/graph/conflicts.ts";
import { type Edit, editEntry, RESTORE } from "../../store/entries/edit.ts";
import { contentOf, type Entry } from "../../store/entries/entry.ts";
import { admit } from "../../store/entries/intake.ts";
import { requireEntry } from "../../store/entries/lookup.ts";
import { rebase, refuseReworded } from "../../store/entries/rebase.ts";
import { revisionOf } from "../../store/entries/revisions.ts";
import { refuseRetired, refuseSharedOriginal } from "../../store/entries/successors.ts";
import { supersede as replace } from "../../store/entries/supersede.ts";
import type { AnchoredWording } from "../claims/anchor-wording.ts";
import { confirmEntry } from "../claims/confirm.ts";
import { conflictNotices, conflictsSeenBy } from "../conflict-view.ts";
import { CONTENT_INPUT, FILES, finishJobs, flag, ID, REVISION, WAIT_FOR_NOTE } from "../inputs.ts";
import { type Context, defineOperation, type Operation, REWRITES, type Signature, WRITES } from "../operation.ts";
import { checkContext, claimsSentence, redactionNotice } from "../view.ts";
import type { Revised, RevisionRequest } from "./revision-request.ts";

export const revise = defineOperation({
  name: "revise",
  description: "Change an entry. What it said before stays in its history. A shared note is changed in its file.",
  examples: ['revise 3fa9c2 "We use pnpm 10" --revision 2', "revise 3fa9c2 --tag tooling --importance 5"],
  access: "write",
  positionals: ["id", "text"],
  input: z.object({
    id: ID,
    text: z.string().optional().meta({ stdin: true, description: "The new text. `-` reads it from stdin." }),
    revision: REVISION,
    ...CONTENT_INPUT,
    files: FILES,
    confirm: flag("Say that it still holds, as `confirm` does."),
    pin: flag("Pin it; --no-pin unpins it."),
    wait: WAIT_FOR_NOTE,
  }),
  tool: {
    annotations: REWRITES,
    description: "Correct, confirm or pin an entry; its history is kept.",
    fields: {
      id: "",
      text: "",
      revision: "from get",
      tags: "",
      pin: "",
      files: "",
      confirm: "a stale note still holds",
    },
  },
  async run({ id, text, kind, tags, topic, importance, pin: pinned, revision, files, confirm, wait }, context) {
    const { fields: change, redacted } = admit({ text, kind, tags, topic, importance, pinned });
    if (Object.values(change).every((value) => value === undefined) && !files?.length && !confirm) {
      throw new UsageError("Nothing to change. Give a new text, or another field.");
    }
    let revised: Revised | undefined;
    while (!revised) revised = await tryRevising({ id, change, revision, files, confirm }, context);
    if (wait) await finishJobs(context, revised.id);
    return { ...revised, redacted };
  },
  render({ id, changed, confirmed, merged, claims, path, archived }, { paint, forAgent }) {
    const name = paint("id", shortId(id));
    const others = merged ? " Its text had been changed meanwhile, and that change is kept. Read it again." : "";
    if (!changed && !confirmed) return merged ? `Nothing was added to ${name}.${others}` : `${name} already says that.`;
    const review = forAgent ? " Tell the user, who reviews it like code." : " Review and commit it like code.";
    const [where, next] = path ? [` in ${oneLine(path)}`, review] : ["", ""];
    const kept = archived
      ? ` Its earlier text was not committed, and is archived as ${paint("id", shortId(archived))}.`
      : "";
    return `${confirmed ? "Confirmed" : "Revised"} ${name}${where}.${others}${claimsSentence(claims)}${next}${kept}`;
  },
  notices: ({ redacted, warnings, conflicts }) => [
    ...redactionNotice(redacted),
    ...warnings,
    ...conflictNotices(conflicts),
  ],
});

/** Returns undefined if another edit landed while the claims were being read. The caller then tries again. */
async function tryRevising(request: RevisionRequest, context: Context): Promise<Revised | undefined> {
  const { id, revision, files, confirm } = request;
  const { store, author } = context;
  const before = refuseRetired(store, requireEntry(store, id));
  if (before.shared) return (await import("./revise-shared.ts")).reviseShared(before, request, context);
  const rebased = revision ? rebase(store, before, revision, request.change) : undefined;
  if (revision && confirm) refuseReworded(store, before, revision);
  // Two edits that are each within the limits can exceed them together.
  const change = rebased ? admit(rebased.change).fields : request.change;
  const isReworded = change.text !== undefined && change.text !== before.text;
  // A new text is anchored in any case, so confirming it would add nothing.
  const confirmed = confirm && !isReworded ? await confirmEntry(before, { files }, context) : undefined;
  const needsAnchor = !confirmed && (isReworded || files?.length) && makesClaims({ kind: change.kind ?? before.kind });
  const claimed = needsAnchor ? await reanchor(before, change.text ?? before.text, files, context) : undefined;
  return store.write(() => {
    if (!Bun.deepEquals(contentOf(requireEntry(store, before.id)), contentOf(before))) return undefined;
    const { entry, changed } = editEntry(store, before, { change, action: "revise", author });
    claimed?.writeFor(entry);
    return {
      id: entry.id,
      revision: revisionOf(store, entry),
      changed: changed || Boolean(claimed),
      confirmed: Boolean(confirmed),
      merged: rebased?.wasReworded ?? false,
      conflicts: isReworded ? conflictsSeenBy(entry, conflictsOnSave(store, entry)) : [],
      ...(confirmed ?? claimed?.report ?? { claims: [], warnings: [] }),
    };
  });
}

async function reanchor(
  before: Entry,
  text: string,
  files: string[] | undefined,
  context: Context,
): Promise<AnchoredWording> {
  const { checkoutOf } = await import("../../knowledge/claims/verdicts.ts");
  const { anchorWording } = await import("../claims/anchor-wording.ts");
  return anchorWording({ text, files, before }, checkoutOf(before.project, checkContext(context)), context);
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
  tool: {
    set: "maintenance",
    annotations: REWRITES,
    description: "Mark one entry as replaced by another.",
    fields: { old: "", new: "" },
  },
  run(input, { store, author }) {
    return store.write(() => {
      const older = requireEntry(store, input.old);
      const newer = requireEntry(store, input.new);
      replace(store, older, newer, author);
      return { id: older.id, superseded_by: newer.id, pinned: requireEntry(store, newer.id).pinned };
    });
  },
  render: ({ id, superseded_by, pinned }, { paint }) =>
    `${paint("id", shortId(id))} is superseded by ${paint("id", shortId(superseded_by))}${pinned ? ", which is pinned" : ""}.`,
});

type FixedEdit = Operation & Signature<{ id: string }, { id: string; changed: boolean }>;

/** Defines an operation that always makes the same edit. `outcome` is the word for the result, such as "pinned". */
function fixedEdit({ change, action }: Omit<Edit, "author">, outcome: string, description: string): FixedEdit {
  return defineOperation({
    name: action,
    description,
    examples: [`${action} 3fa9c2`],
    access: "write",
    positionals: ["id"],
    input: z.object({ id: ID }),
    run({ id }, { store, author }) {
      const before = requireEntry(store, id);
      if (change.state === "active") refuseSharedOriginal(store, before);
      const { entry, changed } = editEntry(store, before, { change, action, author });
      return { id: entry.id, changed };
    },
    render: ({ id, changed }, { paint }) =>
      `${paint("id", shortId(id))} ${changed ? "is now" : "was already"} ${outcome}.`,
  });
}

export const pin = fixedEdit(
  { change: { pinned: true }, action: "pin" },
  "pinned",
  "Pin an entry, so that every conversation starts with it. A shared note is pinned for you alone.",
);

export const unpin = fixedEdit({ change: { pinned: false }, action: "unpin" }, "unpinned", "Unpin an entry.");

export const restore: FixedEdit = {
  ...fixedEdit(RESTORE, "active", "Bring back an archived or superseded entry."),
  tool: {
    set: "maintenance",
    annotations: WRITES,
    description: "Bring back an archived or superseded entry.",
    fields: { id: "" },
  },
};
