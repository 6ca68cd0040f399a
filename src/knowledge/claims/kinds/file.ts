import { hashPlainText } from "../../code/parse/canonical.ts";
import type { BaseClaim } from "../claim.ts";
import { targetAt } from "../lookup/sketch.ts";
import type { Tree } from "../tree.ts";
import { FRESH } from "../verdict.ts";
import type { ClaimKind } from "./kind.ts";
import { ambiguityWarning, judgeContent, judgeTargets, onlyTarget, withoutSecretHashes } from "./targets.ts";

/** A file that was given with `--file`. It holds while the file's text is the same. */
export interface FileClaim extends BaseClaim {
  kind: "file";
}

export const file: ClaimKind<FileClaim> = {
  source: "options",
  schema: () => ({}),
  find: ({ files = [] }) => files.map((cited) => ({ cited })),
  anchor: async ({ cited }, { tree }) => (tree.has(cited) ? claimFile(tree, cited) : undefined),
  judge: (claim, tree, findMoved) =>
    judgeTargets(claim, tree, findMoved, (target) => {
      // A folder may be given too, and only has to exist.
      if (tree.isFolder(target.path) && !target.hash) return FRESH;
      return judgeContent(target, tree, (bytes) =>
        target.form === formOf(bytes) ? FRESH : { status: "stale", reason: `${target.path} changed` },
      );
    }),
  relocate: (_claim, movedTo, tree) => claimFile(tree, movedTo.path),
  describe: (claim) => onlyTarget(claim)?.path ?? claim.cited,
  warning: ambiguityWarning,
  publish: withoutSecretHashes,
};

export async function claimFile(tree: Tree, path: string): Promise<FileClaim> {
  const bytes = await tree.read(path);
  return { kind: "file", cited: path, targets: [{ ...(await targetAt(tree, path)), form: bytes && formOf(bytes) }] };
}

/** A hash of a file's text that ignores line ends. It is read as Latin-1, in which no two bytes decode alike. */
function formOf(bytes: Buffer): string {
  return hashPlainText(bytes.toString("latin1"));
}
