// Where in one file a note's terms stand closest together.
import { ancestorsOf, type SourceLine } from "../lookup/source-lines.ts";
import type { Matcher, Term } from "./term.ts";

/** How many lines from the centre a term still counts. */
const REACH = 8;
/** The share of its weight that a term keeps, by where it stands. */
const CREDIT = { perLine: 0.06, nearby: 0.85, parent: 0.9, child: 0.86, ancestor: 0.75, path: 0.75, comment: 0.6 };
const IMPORT = /^(?:import|from \S+ import|(?:pub )?use|using|require|#include)\b/;

export interface WeightedTerm extends Term {
  weight: number;
}

export type Probe = WeightedTerm & Matcher;

export interface Hit {
  /** The index of the line, or -1 for the file's path. */
  line: number;
  credit: number;
  isCode: boolean;
}

export interface Passage {
  centre: number;
  score: number;
  /** For each term, where it counts most. */
  hits: (Hit | undefined)[];
}

/** Files that a note names by their purpose, and the words that it does so with. */
const PURPOSES: [RegExp, string][] = [
  [
    /^\.github\/workflows\/|^\.(?:gitlab-ci|circleci|travis|buildkite)|azure-pipelines|Jenkinsfile/,
    "ci workflow job pipeline github action",
  ],
  [/(?:Docker|Container)file|compose\.ya?ml$/, "docker image container"],
  [/\.nvmrc$/, "node"],
  [/\.sql$|migrations?\//, "table column database migration"],
];

const ANY_PURPOSE = new RegExp(PURPOSES.map(([{ source }]) => source).join("|"));

/** A path, with the words by which a note might refer to it. */
export function pathWords(path: string): string {
  if (!ANY_PURPOSE.test(path)) return path;
  return [path, ...PURPOSES.flatMap(([pattern, words]) => (pattern.test(path) ? words : []))].join(" ");
}

/**
 * A passage for each line of code that could be the centre, best first. With a `pivot`, those are the lines that have
 * that term. `range` limits them to some line indexes.
 */
export function passagesIn(
  path: string,
  lines: SourceLine[],
  probes: Probe[],
  pivot?: number,
  [first, last]: [number, number] = [0, lines.length],
): Passage[] {
  const named = pathWords(path);
  const inPath = probes.map(({ pattern, type, text }) =>
    type === "subcommand" ? path.split(/[/.]/).includes(text) : type !== "number" && pattern.test(named),
  );
  const inCode = probes.map(({ pattern }) => memo((at) => pattern.test(lines[at]?.code ?? "")));
  const inComment = probes.map(({ pattern, type }) =>
    memo((at) => type === "word" && pattern.test(lines[at]?.comment ?? "")),
  );
  const passages: Passage[] = [];
  for (let centre = first; centre <= Math.min(last, lines.length); centre++) {
    const code = lines[centre]?.code;
    if (!code || !(pivot === undefined ? inCode.some((has) => has(centre)) : inCode[pivot]?.(centre))) continue;
    const places = placesAround(lines, centre);
    const hits = probes.map((_, term) => {
      let best: Hit | undefined = inPath[term] ? { line: -1, credit: CREDIT.path, isCode: false } : undefined;
      for (const [line, credit] of places) {
        if (credit <= (best?.credit ?? 0)) break;
        if (inCode[term]?.(line)) best = { line, credit, isCode: true };
        else if (credit * CREDIT.comment > (best?.credit ?? 0) && inComment[term]?.(line)) {
          best = { line, credit: credit * CREDIT.comment, isCode: false };
        }
      }
      return best;
    });
    // An import has the name, but says nothing about it.
    passages.push({ centre, hits, score: scoreOf(hits, probes) * (IMPORT.test(code) ? 0.8 : 1) });
  }
  return passages.sort((a, b) => b.score - a.score);
}

export function scoreOf(hits: Passage["hits"], terms: WeightedTerm[]): number {
  return hits.reduce((sum, hit, index) => sum + (hit?.credit ?? 0) * (terms[index]?.weight ?? 0), 0);
}

/** The lines that count as being with the centre, each with its credit, best first. */
function placesAround(lines: SourceLine[], centre: number): [line: number, credit: number][] {
  const places: [number, number][] = [[centre, 1]];
  for (const [depth, line] of ancestorsOf(lines, centre).entries()) {
    const credit = depth === 0 ? CREDIT.parent : CREDIT.ancestor;
    places.push([line, credit]);
    // The comment above a function or a key is about all of it.
    for (let above = line - 1; above >= line - REACH && lines[above]?.comment && !lines[above]?.code; above--) {
      places.push([above, credit]);
    }
  }
  for (let distance = 1; distance <= REACH; distance++) {
    const credit = CREDIT.nearby - CREDIT.perLine * (distance - 1);
    // What is nested in a key belongs to it more than the end of the block above does.
    const isChild = lines[centre + distance]?.parent === centre;
    places.push([centre - distance, credit], [centre + distance, isChild ? CREDIT.child : credit]);
  }
  return places.sort((a, b) => b[1] - a[1]);
}

function memo(test: (line: number) => boolean): (line: number) => boolean {
  const known: boolean[] = [];
  return (line) => {
    if (line < 0) return false;
    known[line] ??= test(line);
    return known[line];
  };
}
