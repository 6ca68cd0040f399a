// Which files are read in search of a note's lines.
import { contentHash } from "../../../base/ids.ts";
import { MAX_FILE_BYTES, skipReasonByContent } from "../../code/file-rules.ts";
import { languageOf } from "../../code/parse/languages.ts";
import { weightOfPath } from "../../code/roles.ts";
import { isProseFile, linesOf, type SourceLine } from "../lookup/source-lines.ts";
import { isReadable, type Tree } from "../tree.ts";
import { pathWords } from "./passage.ts";
import type { Matcher } from "./term.ts";

/** A project of up to `whole` files is read whole. Of a larger one, only the likeliest files are. */
const MOST = { whole: 800, likely: 60, keptBytes: 24 << 20 };
const DATA_FILE =
  /\.(?:csv|tsv|jsonl|ndjson|log|po|pot|stderr|stdout|golden|patch|diff|html?)$|(?:^|\/)(?:LICEN[CS]E|COPYING|NOTICE)[^/]*$/;
/** Agents' own instructions repeat what notes say, and bear nothing out. */
const AGENT_FILE = /(?:^|\/)\.[a-z]+rules|\.mdc$/;

export interface Candidate {
  path: string;
  text: string;
  /** The text in lower case, to rule a file out quickly. */
  lower: string;
  lines(): SourceLine[];
}

/** Whether a file can bear a note out without the note's naming it. Documents only repeat what the code does. */
export function isEvidence(path: string): boolean {
  return !isProseFile(path) && !DATA_FILE.test(path) && !AGENT_FILE.test(path) && isReadable(path);
}

/** 1 for the project's source and config, and less for tests, examples and vendored code, unless `text` asks for them. */
export function trustIn(path: string, text: string): number {
  // A workflow is often called test.yml.
  const weight = path.startsWith(".github/") ? 1 : weightOfPath(path, text);
  return weight >= 0.8 ? 1 : weight;
}

/** The files to read for a note that names none. `suggested` are those that the index ranks first. */
export async function likelyFiles(tree: Tree, matchers: Matcher[], suggested: () => string[]): Promise<string[]> {
  const files = await tree.files();
  if (files.length <= MOST.whole) return files.filter(isEvidence);
  const scores = new Map<string, number>();
  const named = namedPaths.getOrInsertComputed(files, () => files.map(pathWords));
  // Few paths have any of the words, and one pattern finds those many times faster than a search for each.
  const any = new RegExp(matchers.flatMap(({ needles }) => needles.map(RegExp.escape)).join("|"), "i");
  const possible = files.map((_, at) => at).filter((at) => any.test(named[at] ?? ""));
  for (const { pattern } of matchers) {
    const having = possible.filter((at) => pattern.test(named[at] ?? "")).map((at) => files[at] ?? "");
    for (const path of having) scores.set(path, (scores.get(path) ?? 0) + Math.log(files.length / having.length));
  }
  const byName = [...scores].sort((a, b) => b[1] - a[1]).map(([path]) => path);
  const settings = files.filter((path) => /^(?:\.[^/]+\/(?:[^/]+\/)?|config\/)?[^/]+$/.test(path) && !languageOf(path));
  const lists = [suggested(), byName, settings].map((list) => list.values().filter(isEvidence).take(MOST.likely));
  return [...new Set(lists.flatMap((list) => list.toArray()))];
}

const namedPaths = new WeakMap<string[], string[]>();
const byContent = new Map<string, Candidate | undefined>();
const byTree = new WeakMap<Tree, Map<string, Candidate | undefined>>();
let keptBytes = 0;

/** Reads the files that are text. One that is the same in several commits is prepared once. */
export async function readCandidates(tree: Tree, paths: string[]): Promise<Candidate[]> {
  const known = byTree.getOrInsertComputed(tree, () => new Map());
  const unread = paths.filter((path) => !known.has(path));
  const contents = await tree.readAll(unread);
  for (const [index, path] of unread.entries()) known.set(path, candidateOf(path, contents[index]));
  return paths.flatMap((path) => known.get(path) ?? []);
}

function candidateOf(path: string, bytes: Buffer | undefined): Candidate | undefined {
  if (!bytes || bytes.length > MAX_FILE_BYTES || !isReadable(path)) return undefined;
  if (keptBytes > MOST.keptBytes) {
    byContent.clear();
    keptBytes = 0;
  }
  return byContent.getOrInsertComputed(`${contentHash(bytes)} ${path}`, () => {
    if (skipReasonByContent(path, bytes)) return undefined;
    keptBytes += bytes.length;
    const text = bytes.toString();
    let lines: SourceLine[] | undefined;
    return { path, text, lower: text.toLowerCase(), lines: () => (lines ??= linesOf(path, text)) };
  });
}
