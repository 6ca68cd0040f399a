import { z } from "zod";
import { shortId } from "../../base/ids.ts";
import { oneLine } from "../../base/text.ts";
import type { Entry } from "../../memory/entry.ts";
import { requireEntry } from "../../memory/lookup.ts";
import { git } from "../../project/git.ts";
import { ID } from "../inputs.ts";
import { type Context, defineOperation, type Style } from "../operation.ts";
import { claimsSentence } from "../view.ts";

export interface Shared {
  /** Of the shared note, which is the same for the whole team. */
  id: string;
  /** From the project's root. */
  path: string;
  warnings: string[];
}

export async function shareNote(entry: Entry, context: Context): Promise<Shared> {
  const { shareEntry } = await import("../../share/share.ts");
  const { id, source } = await shareEntry(context, entry);
  const path = source ?? "";
  const root = context.workspace.checkout()?.root ?? context.cwd;
  const isIgnored = git(root, ["check-ignore", "--", path]) !== undefined;
  return { id, path, warnings: isIgnored ? [`Git ignores ${path}, so nobody else will get it. See .gitignore.`] : [] };
}

export function sharedSentence({ id, path }: Pick<Shared, "id" | "path">, { paint }: Style): string {
  return `Shared as ${paint("id", shortId(id))} in ${oneLine(path)}. Review and commit it like code.`;
}

export const share = defineOperation({
  name: "share",
  description: "Write a note into the repository, for the team. For a shared note, confirm its claims.",
  examples: ["share 3fa9c2"],
  access: "write",
  positionals: ["id"],
  input: z.object({ id: ID }),
  async run({ id }, context): Promise<Shared & { claims?: string[] }> {
    const entry = requireEntry(context.store, id);
    if (!entry.shared) return shareNote(entry, context);
    const { copyHere, reshareCopy } = await import("../../share/share.ts");
    const { claimsFor } = await import("../verify/claiming.ts");
    const before = copyHere(context, entry);
    const request = { text: before.text, before, isConfirmed: true };
    const { anchor, report } = await claimsFor(request, context.workspace.checkout(), context);
    await reshareCopy(context, before, anchor);
    return { id: copyHere(context, entry).id, path: before.source ?? "", ...report };
  },
  render(result, style) {
    if (!result.claims) return sharedSentence(result, style);
    return `Confirmed ${style.paint("id", shortId(result.id))} in ${oneLine(result.path)}.${claimsSentence(result.claims)}`;
  },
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
    const { copyHere, unshareCopy } = await import("../../share/share.ts");
    const copy = copyHere(context, requireEntry(context.store, id));
    return { id: (await unshareCopy(context, copy)).id, path: copy.source ?? "" };
  },
  render: ({ id, path }, { paint }) =>
    `Deleted ${oneLine(path)}; commit that. The note is private now, as ${paint("id", shortId(id))}.`,
});
