// What makes a statement wrong: something that it spells out is gone, has moved, or has another value.
import { basename, dirname } from "node:path";
import { isWithin } from "../../../base/paths.ts";
import type { ClaimFinding } from "../checking/quick-check.ts";
import { gitList } from "../git.ts";
import type { Claim } from "../kinds/all.ts";
import { anchorStatement, judgeStatement, type Statement } from "../statement.ts";
import { foldersAbove, type Tree, type WorkingTree } from "../tree.ts";
import { hasFailed } from "../verdict.ts";
import { isMeant, type Meaning, worthAnchoring } from "./meaning.ts";

/** `then` is the commit that the statement was written at. */
export async function failuresOf(
  statement: Statement,
  meaning: Meaning,
  then: Tree,
  now: WorkingTree,
): Promise<ClaimFinding[]> {
  const isWanted = worthAnchoring(meaning);
  const anchor = await anchorStatement(statement, then, isWanted);
  const claims = anchor.claims.filter((claim) => isMeant(claim, meaning));
  const failed = (await judgeStatement({ ...anchor, claims }, now)).findings.filter((each) => isSure(each, meaning));
  if (failed.length === 0) return [];

  const today = (await anchorStatement(statement, now, isWanted)).claims;
  const paths = failed.flatMap(({ claim }) => (claim.kind === "path" ? placeOf(claim) : []));
  const excused = [...(await ignoredOf(paths, now)), ...(await movedUnderBareName(paths, meaning, then, now))];
  return failed.flatMap((each) => {
    const { claim } = each;
    const place = placeOf(claim);
    // That a file is gone says it all of what was in it.
    const isLeftOut = claim.kind === "path" ? excused.includes(place) : paths.some((path) => isWithin(path, place));
    if (isLeftOut || today.some((other) => standsIn(other, each, statement))) return [];
    // What has taken the place of a name on its line is only a guess.
    const isLost = claim.kind === "lines" && meaning.lost.has(claim.cited);
    return isLost ? { ...each, reason: `${claim.cited} is gone from ${place}` } : each;
  });
}

function placeOf({ targets }: Claim): string {
  return targets[0]?.path ?? "";
}

/** Code that has only changed may well still bear the statement out. */
function isSure(finding: ClaimFinding, { lost }: Meaning): boolean {
  const { claim, status, movedTo, isMissing } = finding;
  // Lines were tied either to a lost name or to a number, which counts only if another stands in its place.
  if (claim.kind === "lines") return status === "contradicted" && (lost.has(claim.cited) || !isMissing);
  const hasValue = claim.kind === "symbol" && claim.targets[0]?.value !== undefined;
  return status === "contradicted" || (hasFailed(finding) && (hasValue || !!movedTo));
}

/** Whether the words of a failed claim may as well mean what they are tied to today. */
function standsIn(today: Claim, { claim, isMissing }: ClaimFinding, { text, folder = "." }: Statement): boolean {
  if (today.kind !== claim.kind || today.cited !== claim.cited) return false;
  if (claim.kind === "path") return true;
  const place = placeOf(claim);
  if (today.targets.length === 0 || (claim.kind === "symbol" && !isMissing)) return false;
  if (placeOf(today) === place) return true;
  // A script is run where the reader stands, unless an option or the sentence sends them elsewhere.
  if (claim.kind === "task") return dirname(place) !== folder || text !== `\`${claim.cited}\`` || text.includes(" -");
  return !text.includes(basename(place));
}

/** A file that git has come to ignore is now built, or made by each developer. It is not gone. */
async function ignoredOf(paths: string[], { checkout }: WorkingTree): Promise<string[]> {
  if (paths.length === 0) return [];
  const args = ["--no-literal-pathspecs", "check-ignore", "--no-index", "--stdin", "-z"];
  const rows = await gitList(checkout, args, paths.map((path) => `./${path}\0./${path}/\0`).join(""));
  return (rows ?? []).map((row) => row.replace(/^\.\/|\/$/g, ""));
}

/** A sentence that gives a file's name alone still holds when the file has another folder. */
async function movedUnderBareName(paths: string[], { passage }: Meaning, then: Tree, now: Tree): Promise<string[]> {
  const bare = paths.filter((path) => passage.form === "prose" && !passage.text.includes(`/${basename(path)}`));
  const added = bare.length > 0 ? (await now.files()).filter((file) => !then.has(file)) : [];
  const names = new Set(
    added.flatMap((file) => [file, ...foldersAbove(file)]).flatMap((each) => (then.has(each) ? [] : basename(each))),
  );
  return bare.filter((path) => path.includes("/") && names.has(basename(path)));
}
