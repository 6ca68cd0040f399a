// The findings of a worktree's last check, as the brief warns of them. Hooks import this file, so it stays light.
import { resolve } from "node:path";
import { contentHash } from "../../../base/ids.ts";
import { textOf } from "../../rules/instruction-files.ts";
import { keep, readKept } from "../checking/kept.ts";
import type { WorkingTree } from "../tree.ts";
import type { LineFinding } from "./finding.ts";

const MOST_KEPT = 100;

export type Warning = Pick<LineFinding, "path" | "line" | "reason">;

interface KeptFinding extends Warning {
  readers?: string[];
  lineHash: number;
  /** The paths that it is about, each with its stamp. */
  stamps: [string, string][];
}

/** The part of a document that is needed here. */
interface Source {
  path: string;
  text: string;
  readers?: string[];
}

/** `sources` are in the order of how much they matter. */
export function keepFindings(home: string, tree: WorkingTree, findings: LineFinding[], sources: Source[]): void {
  const worstFirst = sources
    .flatMap((source) => findings.filter(({ path }) => path === source.path).map((each) => ({ ...each, source })))
    // A memory file that several projects share is blank where it speaks of the others.
    .filter(({ line, source }) => source.text.split("\n", line).at(-1)?.trim())
    .sort((a, b) => Number(a.status === "stale") - Number(b.status === "stale"));
  const kept = worstFirst.slice(0, MOST_KEPT).map(
    ({ path, line, reason, about, source }): KeptFinding => ({
      path,
      line,
      reason,
      readers: source.readers,
      lineHash: contentHash(source.text.split("\n")[line - 1] ?? ""),
      stamps: about.map((each) => [each, tree.stampOf(each)]),
    }),
  );
  keep(home, tree.checkout.root, "instructions", { kept });
}

/** The worst findings in what `client` reads, whose line and code are still as they were. No two have one reason. */
export function keptWarnings(home: string, tree: WorkingTree, client: string, most: number): Warning[] {
  const { root } = tree.checkout;
  const { kept = [] } = readKept<{ kept: KeptFinding[] }>(home, root, "instructions");
  const hashes = new Map<string, number[]>();
  const warnings = new Map<string, Warning>();
  for (const { path, line, reason, readers, lineHash, stamps } of kept) {
    if (warnings.size === most) break;
    if (readers?.includes(client) === false || stamps.some(([each, stamp]) => tree.stampOf(each) !== stamp)) continue;
    const lines = hashes.getOrInsertComputed(path, () => textOf(resolve(root, path)).split("\n").map(contentHash));
    // An edit above a line only moves it.
    const now = lines[line - 1] === lineHash ? line : lines.indexOf(lineHash) + 1;
    if (now > 0) warnings.getOrInsert(reason, { path, line: now, reason });
  }
  return [...warnings.values()];
}
