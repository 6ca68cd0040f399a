import { structuredPatch } from "diff";
import { redactSecrets } from "../../../base/redact/secrets.ts";
import { skipReasonByContent, skipReasonByName } from "../../code/file-rules.ts";
import { hashSymbols } from "../../code/parse/parse-source.ts";
import type { Anchor, Claim, Target } from "../anchors.ts";
import { treeAt } from "../lookup/commit-tree.ts";
import type { Tree } from "../tree.ts";
import { type Finding, hasFailed } from "../verdict.ts";

const MOST = { changes: 8, lines: 120, lineChars: 400, edits: 2000 };

/** How something that a note cites differs between the commit of its anchor and the working tree. */
export interface CodeChange {
  path: string;
  symbol?: string;
  moved_to?: string;
  /** A unified diff without its file headers. */
  lines: string[];
  /** How many more lines it has. */
  left_out: number;
}

interface Stretch {
  text: string;
  firstLine: number;
}

/** For the claims that failed. What the index would not read, such as a key file, is not shown either. */
export async function changesUnder(
  anchor: Anchor,
  findings: (Finding & { claim: Claim })[],
  now: Tree,
): Promise<CodeChange[]> {
  const failed = findings.filter((finding) => hasFailed(finding) && finding.claim.kind !== "area");
  const then = failed.length > 0 ? await treeAt(now.checkout, anchor.commit) : undefined;
  if (!then) return [];
  const cited = failed.flatMap(({ claim, movedTo }) => claim.targets.map((target) => ({ target, movedTo })));
  // A file that is cited for one of its symbols is told by that symbol.
  const telling = cited.filter(
    ({ target }) => target.symbol || !cited.some((other) => other.target.symbol && other.target.path === target.path),
  );
  const changes: CodeChange[] = [];
  for (const { target, movedTo } of telling.slice(0, MOST.changes)) {
    const before = await stretchOf(target, then);
    const after = await stretchOf(movedTo ?? target, now);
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

/** The symbol's lines, or the whole file. Empty if it is gone, and nothing if it cannot be shown. */
async function stretchOf({ path, symbol, form }: Target, tree: Tree): Promise<Stretch | undefined> {
  if (!tree.has(path)) return { text: "", firstLine: 1 };
  const bytes = await tree.read(path);
  if (!bytes || skipReasonByName(path, bytes.length) || skipReasonByContent(path, bytes)) return undefined;
  const text = bytes.toString().replaceAll("\r\n", "\n");
  if (!symbol || !form) return { text, firstLine: 1 };
  const found = (await hashSymbols(path, text, ({ qualifiedName }) => qualifiedName === symbol))?.symbols ?? [];
  if (found.length === 0) return { text: "", firstLine: 1 };
  const firstLine = Math.min(...found.map(({ startLine }) => startLine));
  const lines = text.split("\n").slice(firstLine - 1, Math.max(...found.map(({ endLine }) => endLine)));
  return { text: `${lines.join("\n")}\n`, firstLine };
}

function diffLines(before: Stretch, after: Stretch): string[] {
  const [older = "", newer = ""] = [before, after].map(({ text }) => redactSecrets(text).text);
  const patch = structuredPatch("", "", older, newer, "", "", { context: 3, maxEditLength: MOST.edits });
  return (patch?.hunks ?? []).flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart + before.firstLine - 1},${oldLines} +${newStart + after.firstLine - 1},${newLines} @@`,
    ...lines.filter((line) => !line.startsWith("\\")),
  ]);
}
