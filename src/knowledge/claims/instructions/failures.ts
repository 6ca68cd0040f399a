// What makes a statement wrong: something that it spells out is gone, has moved, or has another value.
import { isWithin } from "../../../base/paths.ts";
import type { ClaimFinding } from "../checking/quick-check.ts";
import { gitList } from "../git.ts";
import { anchorStatement, judgeStatement, type Statement } from "../statement.ts";
import type { Tree, WorkingTree } from "../tree.ts";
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
  const failed = (await judgeStatement({ ...anchor, claims }, now)).findings.filter(isSure);
  if (failed.length === 0) return [];

  // What the words can be tied to today, they may have meant all along.
  const { claims: today } = await anchorStatement(statement, now, isWanted);
  const holdsToday = ({ claim, isMissing }: ClaimFinding): boolean =>
    today.some(
      ({ kind, cited, targets }) =>
        kind === claim.kind &&
        cited === claim.cited &&
        (kind === "path" || targets.length > 0) &&
        (kind !== "symbol" || isMissing),
    );
  const paths = failed.flatMap(({ claim }) => (claim.kind === "path" ? claim.targets.map(({ path }) => path) : []));
  const ignored = await ignoredOf(paths, now);
  return failed.filter((each) => {
    const place = each.claim.targets[0]?.path ?? "";
    // That a file is gone says it all of what was in it.
    const isSaid = each.claim.kind === "path" ? ignored.has(place) : paths.some((path) => isWithin(path, place));
    return !isSaid && !holdsToday(each);
  });
}

/** Code that has only changed may well still bear the statement out. */
function isSure(finding: ClaimFinding): boolean {
  const { claim, status, movedTo } = finding;
  const hasValue = claim.kind === "symbol" && claim.targets[0]?.value !== undefined;
  return status === "contradicted" || (hasFailed(finding) && claim.kind !== "lines" && (hasValue || !!movedTo));
}

/** A file that git has come to ignore is now built, or made by each developer. It is not gone. */
async function ignoredOf(paths: string[], { checkout }: WorkingTree): Promise<Set<string>> {
  const args = ["--no-literal-pathspecs", "check-ignore", "--no-index", "--stdin", "-z"];
  const rows =
    paths.length > 0 && (await gitList(checkout, args, paths.map((path) => `./${path}\0./${path}/\0`).join("")));
  return new Set((rows || []).map((row) => row.replace(/^\.\/|\/$/g, "")));
}
