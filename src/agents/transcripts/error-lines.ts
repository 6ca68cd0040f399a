// Finds the error in a command's output, whichever tool printed it.

import { onlyLooks } from "./command-steps.ts";

const MOST_LINES = 8;
/** How much of each end of a long output is read. */
const END_CHARS = 40_000;
/** Enough for any message. A longer line is data, and would make the patterns slow. */
const READ_CHARS = 400;
/** How much of an output's end is searched for its verdict. */
const VERDICT_CHARS = 6000;

const PASSED = /\(pass\)|--- (?:PASS|SKIP)|=== (?:RUN|PAUSE|CONT)|^(?:ok|PASS)\s|[✓✔√]|\bPASSED\b|\.\.\. ok$/;
/** Rules, banners, quoted source and advice. */
const DECORATION =
  /^\P{L}*$|^(?:\S+: +)?>? ?\d+(?: +\d+)? +[|│]|^[|│]|^(?:hint|note|help):|^={3,}[a-zA-Z ]+={3,}$|^\$ /u;
const FRAME = /^(?:\S+: +)?(?:at \S.*:\d+|File ".*", line \d+|--> \S+:\d+|from \S+:\d+:in )/;
/** Says that something failed, and not why. */
const SUMMARY =
  /\bexit(?:ed)?(?: with)?(?: (?:exit )?(?:code|status))?:? \(?\d|\b\d+ (?:fail|error|problem|issue)|\b(?:failed|failures|errors): \d|^make.*\*\*\* \[|^FAIL(?:ED)?$|^FAIL\s+\S+(?:\s+(?:[\d.]+s|\[.*\]))?$|\b(?:task|run|job|step|script|tests?) failed(?::?$| \()|some (?:errors|warnings)|unhandled error|complete log|^Traceback|could not compile|(?:build|merge) failed/i;
const FAILED_TEST = /\(fail\)|\bFAIL(?:ED)?\b|^Failed:|^not ok\b|[✗✕●]/;
const WARNING = /^(?:\S+ +)?\W*warn|\bwarning:/i;
/** Starts with the name of a logger. Passing tests log such lines too. */
const LOGGED = /^\[[A-Z][a-z]\w*\] /;
const LABELLED =
  /(?:[eE]rror|ERROR|[eE]xception|[fF]atal|FATAL|panic)(?:\[\w+\]| [A-Z]+\d+)?[:\]] *\S|\bERR(?:OR\b|!)|^E +\S|\bpanicked at\b|^CONFLICT\b|^\S+\.\w+:\d+:\d+:? \S|(?:^|\s)[×✘✖] \S/;
const COMPLAINT =
  /\b(?:errors?|fail(?:ed|s|ure)|denied|refused|rejected|forbidden|unauthori[sz]ed|cannot|can't|could(?: not|n't)|unable to|not (?:found|permitted|allowed|installed|recognized|defined|supported)|no such|no matches|does(?: not|n't) exist|already (?:exists|in use)|timed out|unknown|unrecognized|unexpected|invalid|illegal|undefined|missing|must|expected)\b(?![-_./]\w)/i;

/** The exit status is that of a later program. */
const HIDES_STATUS = /\||;|\n/;
const VERDICT_FAILED =
  /(?<![\w.])[1-9]\d* (?:fail(?:ed|ing|ures?)?|errors?)\b|^\s*(?:--- )?FAIL(?:ED)?\b|^(?:\w*[eE]rror(?:\[\w+\])?|fatal|panic): |\berror [A-Z]+\d+:|^\S+\.go:\d+:\d+: |^make.*\*\*\* |^npm (?:ERR!|error)|command not found|\bBUILD FAIL|\bexited with code [1-9]/;
const VERDICT_PASSED = /\b0 (?:fail|errors)|\b\d+ pass(?:ed|ing)?\b|^PASS$|\bBUILD SUCCESS|^test result: ok/;
const ALL_PASSED = /^(?: {0,4}0 fail$(?!\n *[1-9]\d* error)|=* ?\d+ passed in |Tests: +\d+ passed, \d+ total)/gm;

/** How much a line says about why a command failed. */
export const TELLS = { nothing: 0, summary: 1, place: 2, test: 3, complaint: 4, error: 5 } as const;

export function tellingOf(line: string): number {
  if (FRAME.test(line)) return TELLS.place;
  if (SUMMARY.test(line)) return TELLS.summary;
  if (FAILED_TEST.test(line) && !/(?:Error|Exception): /.test(line)) return TELLS.test;
  if (WARNING.test(line)) return TELLS.nothing;
  if (LABELLED.test(line)) return TELLS.error;
  return COMPLAINT.test(line) && !LOGGED.test(line) ? TELLS.complaint : TELLS.nothing;
}

/** The distinct lines of an output that could be part of an error. */
function readableLines(output: string): string[] {
  const lines = output.split(/[\r\n]+/).map((line) => line.trim().slice(0, READ_CHARS));
  return [...new Set(lines)].filter((line) => !DECORATION.test(line) && !PASSED.test(line));
}

/** In a chain of checks, what the tests logged before they all passed is not the error. */
function afterLastPass(output: string): string {
  const passed = [...output.matchAll(ALL_PASSED)].at(-1);
  const rest = passed ? output.slice(passed.index + passed[0].length) : "";
  return readableLines(rest).some((line) => tellingOf(line) === TELLS.error) ? rest : output;
}

/** The few lines that tell most about a failure, in their order. Where none stands out, they are the last. */
export function errorLines(output: string): string[] {
  const ends = output.length > 2 * END_CHARS ? `${output.slice(0, END_CHARS)}\n${output.slice(-END_CHARS)}` : output;
  const lines = readableLines(afterLastPass(ends));
  const told = lines.map(tellingOf);
  const seen = new Map<number, number>();
  const scored = lines.map((line, index) => {
    const own = told[index] ?? 0;
    // A message often goes on in the next line.
    const isSequel = (told[index - 1] ?? 0) >= TELLS.complaint && own <= TELLS.place && own !== TELLS.summary;
    const kind = isSequel ? TELLS.test + 0.5 : own;
    const before = seen.get(kind) ?? 0;
    seen.set(kind, before + 1);
    // Each further line of a kind is worth less, so that fifty type errors leave room for the rest.
    const score = kind === TELLS.nothing ? (index - lines.length) / lines.length : Math.max(kind - before, 0.1);
    return { line, index, score };
  });
  // The last error is often the one that ended the run.
  const last = scored[told.lastIndexOf(TELLS.error)];
  if (last) last.score = TELLS.error;
  const hasError = told.some((kind) => kind >= TELLS.complaint);
  return scored
    .filter(({ score }) => score > 0 || !hasError || lines.length <= MOST_LINES / 2)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_LINES)
    .sort((a, b) => a.index - b.index)
    .map(({ line }) => line);
}

/** The one line that tells most, and the first of those that tell as much. */
export function headline(lines: string[]): string | undefined {
  const told = lines.map(tellingOf);
  return lines[told.indexOf(Math.max(...told))];
}

/** Whether an output ends by saying that its command failed. */
export function reportsFailure(output: string): boolean {
  const lines = output.slice(-VERDICT_CHARS).split("\n");
  const verdict = lines.findLast((line) => VERDICT_FAILED.test(line) || VERDICT_PASSED.test(line));
  return verdict !== undefined && VERDICT_FAILED.test(verdict) && !PASSED.test(verdict);
}

/** Whether a command that exited with 0 failed all the same, as `make | tail` can. */
export function hasFailedUnseen(command: string, output: string): boolean {
  return HIDES_STATUS.test(command) && reportsFailure(output) && !onlyLooks(command.slice(0, VERDICT_CHARS));
}
