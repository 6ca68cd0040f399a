// The verdict on lines whose file has changed or gone.

import { redactedLines } from "../../../base/redact/secrets.ts";
import { listed } from "../../../base/text.ts";
import { languageOf } from "../../code/parse/languages.ts";
import type { FindMoved } from "../anchor-context.ts";
import type { Tree } from "../tree.ts";
import { type Finding, FRESH } from "../verdict.ts";
import { type Candidate, likelyFiles, readCandidates, trustIn } from "./candidates.ts";
import { type Comparison, compare, KEPT, probesOf, type Replacement } from "./compare.ts";
import type { LinesClaim, TiedTerm } from "./evidence.ts";
import { bestPassages, filesWithName } from "./find-lines.ts";
import { hashesIn, hashOf } from "./prints.ts";
import { isDistinctive, matcherOf, spellingsOf, stemOf } from "./term.ts";

const MOST_NAMED = 3;

/** With `findMoved`, lines that have left their file are looked for in the others, which takes git. */
export async function judgeLines(claim: LinesClaim, path: string, tree: Tree, findMoved?: FindMoved): Promise<Finding> {
  const [file] = await readCandidates(tree, [path]);
  if (!file && tree.has(path)) return { status: "unchecked", reason: `${path} cannot be compared` };
  const here = file && compare(claim, file);
  const standing = here && judgeStanding(claim, file, here);
  if (standing) return standing;

  const lost =
    here?.lost ?? claim.terms.flatMap((term) => (term.print === undefined ? [] : { term, replacement: undefined }));
  const renumbered = lost.find(({ term, replacement }) => replacement && term.type === "number");
  if (file && renumbered?.replacement) return replaced(renumbered.term, renumbered.replacement, file);
  if (!findMoved) return { status: "unchecked", reason: `${path} changed, and its lines are not checked yet` };

  const moved = await judgeElsewhere(claim, path, lost[0]?.term, tree, findMoved);
  if (moved) return { ...moved, isMissing: true };
  const names = lost.filter(({ term }) => isDistinctive(term));
  for (const { term, replacement } of names) {
    if (await isAnywhere(term, path, tree)) continue;
    const gone: Finding = { status: "contradicted", reason: `${term.text} is gone from ${path}` };
    return { ...(file && replacement ? replaced(term, replacement, file) : gone), isMissing: true };
  }
  const [swapped] = lost.filter(({ replacement }) => replacement);
  if (file && swapped?.replacement && !claim.isLoose) {
    return { ...replaced(swapped.term, swapped.replacement, file), status: "stale", isMissing: true };
  }
  const missing = lost.length > 0 ? lost.map(({ term }) => term) : missingWords(claim, here);
  const spelled = new Map(missing.map((term) => [term.text.toLowerCase(), asWritten(term, claim)]));
  const what = listed([...spelled.values()].slice(0, MOST_NAMED), "or");
  const reason = file
    ? `the lines in ${path} that it rests on no longer have ${what}`
    : `${path}, which it rests on, is gone`;
  // A file that is gone may have been split up, which scatters the words and names that stood together in it.
  const isDoubt = file ? claim.isLoose && lost.length === 0 : lost.length === names.length;
  return { status: isDoubt ? "unchecked" : "stale", reason, isMissing: true };
}

/** Nothing if the file no longer bears the note out. */
function judgeStanding(claim: LinesClaim, file: Candidate, now: Comparison): Finding | undefined {
  const { path } = file;
  const hasNumber = claim.terms.some(({ type, print }) => type === "number" && print !== undefined);
  if (now.swap) return { status: "stale", reason: changeIn(file, now.swap, now.swap.was) };
  // What the note denies may have been added anywhere in the file.
  if (now.isUntouched && (hasNumber || claim.denies !== "something")) return FRESH;
  const hasLiteral = claim.terms.some(({ print }) => print !== undefined);
  if (now.lost.length > 0 || (now.kept < KEPT.part && !(hasLiteral && claim.isLoose))) return undefined;
  // A value is settled by its own line. What code does is not, once a line with the note's words has changed.
  const isSettled =
    (now.isWhole && (hasNumber || (hasLiteral && !languageOf(path)))) || (now.hasCore && !claim.isLoose);
  if (now.kept >= KEPT.whole && isSettled && !now.isUnderOtherKey && !claim.denies) return FRESH;
  if (claim.denies === "others" && now.hasGrown && !hasNumber) {
    return { status: "stale", reason: `the lines in ${path} that it rests on now have more` };
  }
  return { status: "unchecked", reason: `the lines in ${path} that it rests on have changed` };
}

async function judgeElsewhere(
  claim: LinesClaim,
  path: string,
  lost: TiedTerm | undefined,
  tree: Tree,
  findMoved: FindMoved,
): Promise<Finding | undefined> {
  const probes = probesOf(claim);
  const paths =
    lost && isDistinctive(lost) ? await filesWithName(tree, lost.text) : await likelyFiles(tree, probes, () => []);
  // A test or an example that still has the old value does not stand in for the code.
  const others = paths.filter((each) => each !== path && trustIn(each, "") >= trustIn(path, ""));
  const pivot = lost && claim.terms.indexOf(lost);
  let copy: Finding | undefined;
  for (const { file } of bestPassages(await readCandidates(tree, others), probes, pivot, "").slice(0, MOST_NAMED)) {
    const there = compare(claim, file);
    const finding = there.isUntouched || there.kept >= KEPT.part ? judgeStanding(claim, file, there) : undefined;
    if (!finding) continue;
    // Lines that were there all along are a copy or a mention, which may have outlived the real thing.
    const then = await findMoved.treeThen?.();
    const [old] = then ? await readCandidates(then, [file.path]) : [];
    const before = old && compare(claim, old);
    if (!before || before.lost.length > 0 || before.kept < KEPT.part)
      return { ...finding, movedTo: { path: file.path } };
    if (claim.isPlaced || (finding.status !== "fresh" && !(lost && isDistinctive(lost)))) continue;
    copy ??= {
      status: "unchecked",
      reason: `the lines that it rests on have left ${path}, though ${file.path} has the like`,
    };
  }
  return copy;
}

async function isAnywhere(term: TiedTerm, path: string, tree: Tree): Promise<boolean> {
  const { pattern } = matcherOf(term);
  const paths = (await filesWithName(tree, term.text)).filter((each) => trustIn(each, "") >= trustIn(path, ""));
  const files = await readCandidates(tree, paths);
  return files.some((file) => file.lines().some(({ code }) => pattern.test(code)));
}

function missingWords({ terms }: LinesClaim, now: Comparison | undefined): TiedTerm[] {
  const missing = terms.filter((_, index) => (now?.passage?.hits[index]?.credit ?? 0) < 0.5);
  return (missing.length > 0 ? missing : terms).toSorted((a, b) => b.weight - a.weight);
}

/** A word is stored as its stem. */
function asWritten({ text, type }: TiedTerm, { cited }: LinesClaim): string {
  return (type === "word" && cited.match(/[A-Za-z]+/g)?.find((word) => stemOf(word) === text)) || text;
}

function replaced(term: TiedTerm, replacement: Replacement, file: Candidate): Finding {
  const before = hashesIn(term.print);
  const was = spellingsOf(term).find((each) => before.includes(hashOf(each))) ?? term.quantity ?? term.text;
  return { status: "contradicted", reason: changeIn(file, replacement, was) };
}

function changeIn({ path, text }: Candidate, { line, label, now }: Replacement, was: string): string {
  const shown = redactedLines(text.replace(/\r\n?/g, "\n"))[line]?.includes(now) ? now : "something else";
  return label ? `${label} in ${path} is now ${shown}, was ${was}` : `${path}:${line + 1} now has ${shown}, was ${was}`;
}
