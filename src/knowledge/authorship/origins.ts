// From lines of a file to their commits, and to the exchanges that wrote them.
import { oneLine } from "../../base/text.ts";
import { DAY_MS } from "../../base/time.ts";
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import { gitList } from "../claims/git.ts";
import { type Blamed, blameLines } from "../claims/instructions/blame.ts";
import { compacted, type Evidence, LineMatcher } from "./match-lines.ts";
import { type RecordedEdit, recordedEdits, startOf, tracesWith } from "./recorded-edits.ts";

/** Git keeps whole seconds, and an edit's result can be logged just after a commit in the same step. */
const CLOCK_SLACK_MS = 5000;
/** The most earlier paths of a file's lines that are looked for. */
const EARLIER_PATHS = 8;
const SHORT_HASH_CHARS = 7;
const SUBJECT_CHARS = 100;

export interface Source {
  /** The `seq` of the exchange's first message. */
  exchange: number;
  entry: Entry;
  at: number;
  announcedIn?: string;
  evidence: Evidence;
}

export interface LineOrigin {
  /** Counted from 1. */
  line: number;
  text: string;
  /** Nothing for a line that git does not have. */
  commit?: Blamed;
  source?: Source;
}

export interface Asked {
  project: number | undefined;
  checkout: Checkout;
  path: string;
  text: string;
  first: number;
  last: number;
}

/** `hasHistory` is false if git could not say which commit a line is from. Blank lines are left out. */
export async function originsOfLines(
  store: Store,
  { project, checkout, path, text, first, last }: Asked,
): Promise<{ origins: LineOrigin[]; hasHistory: boolean }> {
  const lines = text.split("\n");
  const blamed = checkout.git && (await blameLines({ path, text }, checkout));
  const origins: LineOrigin[] = lines
    .map((text, index) => ({ line: index + 1, text: text.trim(), commit: blamed?.[index] }))
    .slice(first - 1, last)
    .filter(({ text }) => compacted(text) || first === last);
  const result = { origins, hasHistory: blamed !== undefined };
  if (project === undefined) return result;

  const paths = [...new Set([path, ...origins.flatMap(({ commit }) => commit?.path ?? [])])].slice(0, EARLIER_PATHS);
  const edits = await recordedEdits(store, { project, checkout, paths });
  const matcher = new LineMatcher(lines, edits);
  let movedMatcher: LineMatcher | undefined;
  const startsByCommit = new Map<string | undefined, Promise<number>>();
  const makersByCommit = new Map<string, Source | undefined>();
  for (const origin of origins) {
    const { line, commit } = origin;
    const until = commit ? commit.time * 1000 + CLOCK_SLACK_MS : Infinity;
    let match = matcher.holding(line - 1, until);
    if (!match) {
      movedMatcher ??= new LineMatcher(lines, await recordedEdits(store, { project, checkout, paths, wasMoved: true }));
      const elsewhere = movedMatcher.holding(line - 1, until);
      if (elsewhere && elsewhere.evidence !== "similar") match = { ...elsewhere, evidence: "moved" };
    }
    if (!match && matcher.hiding(line - 1, 0, until)) {
      const since = startsByCommit.getOrInsertComputed(commit?.commit, () => previousChange(checkout, path, commit));
      match = matcher.hiding(line - 1, await since, until);
    }
    origin.source = match
      ? { ...match.edit, evidence: match.evidence }
      : commit && makersByCommit.getOrInsertComputed(commit.commit, () => makerOf(store, project, commit, edits));
  }
  return result;
}

/** When the file was last committed before that commit, or 0. */
async function previousChange(checkout: Checkout, path: string, commit: Blamed | undefined): Promise<number> {
  const start = commit ? `${commit.commit}^` : "HEAD";
  const listed = await gitList(checkout, ["rev-list", "-1", "--timestamp", start, "--", commit?.path ?? path]);
  return Number.parseInt(listed?.[0] ?? "0", 10) * 1000;
}

/**
 * The exchange that led to a commit that an agent made: the last of that conversation to edit the file, or else the one
 * that committed. A rebase changes a commit's hash, but keeps its subject and the time at which it was written.
 */
function makerOf(store: Store, project: number, commit: Blamed, edits: RecordedEdit[]): Source | undefined {
  const printed = `printed ${commit.commit.slice(0, SHORT_HASH_CHARS)}`;
  const committed = `committed ${oneLine(commit.subject).slice(0, SUBJECT_CHARS)}`;
  const writtenAt = commit.authorTime * 1000 + CLOCK_SLACK_MS;
  const traces = tracesWith(store, project, [printed, committed]);
  const trace =
    traces.find(({ text }) => text.includes(printed)) ??
    traces.findLast(({ created_at }) => created_at <= writtenAt && created_at > writtenAt - DAY_MS);
  if (!trace) return undefined;
  const edit = edits.findLast(({ entry, at }) => entry.session === trace.session && at <= writtenAt);
  return { exchange: startOf(store, trace), entry: trace, at: trace.created_at, ...edit, evidence: "committed" };
}
