// The result of a proof. The dashboard's page imports this file too, so it must run in a browser.

export const SECTIONS = { crawl: "Crawl", api: "API", browser: "Browser", test: "Tests", load: "Load" } as const;
export type Section = keyof typeof SECTIONS;

const WORST_FIRST = ["failed", "untested", "passed"] as const;
export type CheckResult = (typeof WORST_FIRST)[number];

export interface Check {
  section: Section;
  name: string;
  outcome: CheckResult;
  /** What was seen, or why nothing could be. */
  details: string[];
  /** What a command printed. */
  output?: string;
}

export interface ProofResult {
  url: string;
  /** The contract's path from the project's root, or null for a run without a contract. */
  contract: string | null;
  branch: string | null;
  commit: string | null;
  seconds: number;
  checks: Check[];
}

/** A check that failed with the `faults`, or that passed with the `remark` if there are none. */
export function checkFrom(section: Section, name: string, faults: string[], remark: string): Check {
  return faults.length > 0
    ? { section, name, outcome: "failed", details: faults }
    : { section, name, outcome: "passed", details: [remark] };
}

/** A run passes only if all of it was tested. */
export function outcomeOf(checks: Check[]): CheckResult {
  return WORST_FIRST.find((outcome) => checks.some((check) => check.outcome === outcome)) ?? "untested";
}

/** The counts of the checks' results, such as "2 failed, 9 passed". */
export function tallyOf(checks: Check[]): string {
  return WORST_FIRST.map((outcome) => [checks.filter((check) => check.outcome === outcome).length, outcome])
    .filter(([amount]) => amount)
    .map((pair) => pair.join(" "))
    .join(", ");
}

export function bySection(checks: Check[]): [title: string, checks: Check[]][] {
  return [...Map.groupBy(checks, ({ section }): string => SECTIONS[section])];
}
