// Tells where something was written when `written_in` has no row for it, from what git and the conversations show.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gitInvocation } from "../../store/projects/git.ts";
import { birthTimeOf, isGitDir, type Place } from "../../store/projects/places.ts";

/** The reflog counts whole seconds. */
const REFLOG_STEP_MS = 1000;

export interface Clues {
  commit: string | null;
  /**
   * When the record was written. Unset if it came by an import or a sync, as its time then says nothing of this
   * machine.
   */
  at?: number;
}

/** A conversation, from its first turn to its last. */
export interface Span {
  place: Place;
  first: number;
  last: number;
}

/** The time for which a worktree stood on one commit. */
interface ReflogSpan {
  commit: string;
  since: number;
  until: number;
  wasMadeHere: boolean;
}

/** Gives a function that names the places in which something can have been written. */
export function placeFinder(places: Place[], commits: string[], spans: Span[]): (clues: Clues) => Place[] {
  const repositories = places.filter(({ exists, path }) => exists && isGitDir(path));
  const known = new Map(repositories.map((place) => [place, commitsAmong(place.path, commits)]));
  const reflogs = new Map(repositories.map((place) => [place, reflogSpans(place.path)]));

  return ({ commit, at }) => {
    const reflogAt = (place: Place, time: number): ReflogSpan | undefined =>
      reflogs.get(place)?.find((span) => span.commit === commit && span.since <= time && time < span.until);
    // Each test narrows the candidates, unless none would pass. Git cannot rule out a folder that no longer exists.
    const tests: ((place: Place, candidates: Place[]) => boolean)[] = [
      (place) => !commit || (known.get(place)?.has(commit) ?? true),
      ({ row }) => at === undefined || birthTimeOf(row) <= at,
      (place) => at === undefined || !reflogs.get(place)?.length || reflogAt(place, at) !== undefined,
      (place, candidates) =>
        at !== undefined &&
        reflogAt(place, at)?.wasMadeHere === true &&
        candidates.every((p) => p === place || !p.exists),
      (place) => at !== undefined && spans.some((span) => span.place === place && span.first <= at && at <= span.last),
    ];
    return tests.reduce((candidates, test) => {
      const passed = candidates.filter((place) => test(place, candidates));
      return passed.length > 0 ? passed : candidates;
    }, places);
  };
}

function commitsAmong(gitDir: string, commits: string[]): Set<string> | undefined {
  const ids = commits.filter((commit) => /^[0-9a-f]{40,64}$/.test(commit));
  if (ids.length === 0 || !Bun.which("git")) return undefined;
  const invocation = gitInvocation(gitDir, ["cat-file", "--batch-check"]);
  const { success, stdout } = Bun.spawnSync({ ...invocation, stdin: Buffer.from(`${ids.join("\n")}\n`) });
  return success ? new Set(stdout.toString().match(/^\w+(?= commit )/gm)) : undefined;
}

function reflogSpans(gitDir: string): ReflogSpan[] {
  const worktrees = join(gitDir, "worktrees");
  const folders = [
    gitDir,
    ...(existsSync(worktrees) ? readdirSync(worktrees).map((name) => join(worktrees, name)) : []),
  ];
  return folders.flatMap((folder) => {
    const path = join(folder, "logs", "HEAD");
    const log = existsSync(path) ? readFileSync(path, "utf8") : "";
    const moves = [...log.matchAll(/^\w+ (\w+) .*?> (\d+) [+-]\d+\t?(.*)$/gm)];
    return moves.map(([, commit = "", seconds, action = ""], index) => ({
      commit,
      since: Number(seconds) * 1000,
      until: Number(moves[index + 1]?.[2] ?? Infinity) * 1000 + REFLOG_STEP_MS,
      wasMadeHere: action.startsWith("commit"),
    }));
  });
}
