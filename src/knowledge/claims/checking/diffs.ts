import { structuredPatch } from "diff";
import { excerptOf } from "../anchoring/excerpts.ts";
import type { Anchor } from "../anchors.ts";
import { citedCode } from "../kinds/all.ts";
import type { Excerpt } from "../kinds/kind.ts";
import { isSecretFile } from "../kinds/targets.ts";
import { treeAt } from "../lookup/commit-tree.ts";
import type { Tree } from "../tree.ts";
import { hasFailed } from "../verdict.ts";
import type { ClaimFinding } from "./quick-check.ts";

const MOST = { changes: 8, lines: 120, lineChars: 400, edits: 2000 };

/** How something that a note cites differs between the time of its anchor and now. */
export interface CodeChange {
  path: string;
  symbol?: string;
  moved_to?: string;
  /** A unified diff without its file headers. */
  lines: string[];
  /** How many more lines the diff has. */
  left_out: number;
}

/** The diffs of the claims that failed. A file that the index would not read, such as a key file, has none. */
export async function diffsOf(anchor: Anchor, findings: ClaimFinding[], now: Tree): Promise<CodeChange[]> {
  const cited = findings
    .filter(hasFailed)
    .flatMap(({ claim, movedTo }) => citedCode(claim).map((target) => ({ claim, target, movedTo })));
  // If a symbol in a file has failed, its diff is shown in place of the whole file's.
  const shown = cited.filter(
    ({ target }) => target.symbol || !cited.some((other) => other.target.symbol && other.target.path === target.path),
  );
  const then = shown.length > 0 ? await treeAt(now.checkout, anchor.commit) : undefined;
  const changes: CodeChange[] = [];
  for (const { claim, target, movedTo } of shown.slice(0, MOST.changes)) {
    if (isSecretFile(target.path)) continue;
    const before = target.saved
      ? target.saved.text && { target, ...target.saved }
      : then && !target.isUncommitted && (await excerptOf(claim, target, then, "then"));
    const after = await excerptOf(claim, movedTo ?? target, now, "now");
    const lines = before && after ? diffLines(before, after) : [];
    if (lines.length === 0) continue;
    changes.push({
      path: target.path,
      symbol: target.symbol,
      moved_to: movedTo?.path,
      lines: lines.slice(0, MOST.lines).map((line) => line.slice(0, MOST.lineChars)),
      left_out: Math.max(lines.length - MOST.lines, 0),
    });
  }
  return changes;
}

function diffLines(before: Excerpt, after: Excerpt): string[] {
  const patch = structuredPatch("", "", before.text, after.text, "", "", { context: 3, maxEditLength: MOST.edits });
  return (patch?.hunks ?? []).flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart + before.firstLine - 1},${oldLines} +${newStart + after.firstLine - 1},${newLines} @@`,
    ...lines.filter((line) => !line.startsWith("\\")),
  ]);
}
