import { z } from "zod";
import { UsageError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { oneLine } from "../../base/text.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { requireEntry } from "../../store/entries/lookup.ts";
import { git } from "../../store/projects/git.ts";
import { ID } from "../inputs.ts";
import { type Context, defineOperation, type Style } from "../operation.ts";

export interface Shared {
  /** The shared note's id, which is the same for the whole team. */
  id: string;
  /** The note's file, relative to the project's root. */
  path: string;
  warnings: string[];
}

export async function shareNote(entry: Entry, context: Context): Promise<Shared> {
  const { shareEntry } = await import("../../transfer/share/share.ts");
  const { id, source } = await shareEntry(context, entry);
  const path = source ?? "";
  const root = context.workspace.checkout()?.root ?? context.cwd;
  const isIgnored = git(root, ["check-ignore", "--", path]) !== undefined;
  const warnings = isIgnored ? [`Git ignores ${path}, so nobody else will get it. See .gitignore.`] : [];
  return { id, path, warnings };
}

/** Throws if the note could not be shared. `remember --share` calls it before saving anything. */
export async function refuseUnshareable(
  { global, kind }: { global?: boolean; kind?: string },
  context: Context,
): Promise<void> {
  const obstacle = global ? "--global" : kind === "diary" && "--kind diary";
  if (obstacle) throw new UsageError(`A shared note cannot have ${obstacle}. Leave out either that or --share.`);
  (await import("../../transfer/share/share.ts")).sharingTree(context);
}

export function sharedSentence({ id, path }: Shared, { paint }: Style): string {
  return `Shared as ${paint("id", shortId(id))} in ${oneLine(path)}. Review and commit it like code.`;
}

export const share = defineOperation({
  name: "share",
  description: "Write a note into the repository, for the team. For a shared note, add its new links to its file.",
  examples: ["share 3fa9c2"],
  access: "write",
  positionals: ["id"],
  input: z.object({ id: ID }),
  run: ({ id }, context) => shareNote(requireEntry(context.store, id), context),
  render: (shared, style) => sharedSentence(shared, style),
  notices: ({ warnings }) => warnings,
});

export const unshare = defineOperation({
  name: "unshare",
  description: "Delete a shared note's file, and keep the note as a private one.",
  examples: ["unshare 3fa9c2"],
  access: "write",
  positionals: ["id"],
  input: z.object({ id: ID }),
  async run({ id }, context) {
    const { copyHere, unshareCopy } = await import("../../transfer/share/share.ts");
    const copy = copyHere(context, requireEntry(context.store, id));
    return { id: (await unshareCopy(context, copy)).id, path: copy.source ?? "" };
  },
  render: ({ id, path }, { paint }) =>
    `Deleted ${oneLine(path)}; commit that. The note is private now, as ${paint("id", shortId(id))}.`,
});
