import { shortId } from "../../base/ids.ts";
import { oneLine } from "../../base/text.ts";
import { localMinute, localMinuteWithZone } from "../../base/time.ts";
import { bySection, type Check, type CheckResult, type ProofResult, tallyOf } from "../../extras/proof/result.ts";
import type { Status } from "../../knowledge/claims/verdict.ts";
import type { Style } from "../operation.ts";

const SHOWN_OUTPUT_LINES = 12;

/** A proof run as the command line, the MCP tool and the dashboard show it. */
export interface ProofView extends ProofResult {
  id: string;
  /** The id of the note that sums up the contract's last run. */
  note: string;
  ran_at: string;
  outcome: CheckResult;
  /** Whether the files are still those that were proved. */
  status: Status;
  reason: string;
  /** Where the HTML report was written. */
  report?: string;
}

/** The dashboard gives its own `showTime`, since the default one cannot run in a browser. */
export function factsOf(
  view: ProofView,
  showTime: (time: string) => string = localMinuteWithZone,
): Record<string, string> {
  const { id, url, contract, branch, commit, ran_at, seconds, checks, status, reason } = view;
  return {
    Checks: tallyOf(checks),
    App: url,
    Contract: contract ?? "none: a crawl, and the first page in a browser",
    Code: commit ? `the working tree on ${[branch, shortId(commit)].filter(Boolean).join(" at ")}` : "no commit",
    Evidence: `${status}: ${reason}`,
    Run: `${shortId(id)}, ${showTime(ran_at)}, ${seconds} s`,
  };
}

export function describeProof(view: ProofView, style: Style): string {
  const { paint } = style;
  const sections = bySection(view.checks).map(([title, checks]) =>
    [paint("strong", title), ...checks.flatMap((check) => checkLines(check, style))].join("\n  "),
  );
  const facts = Object.entries({ ...factsOf(view), ...(view.report && { Report: view.report }) }).map(
    ([name, value]) => `${paint("quiet", name.padEnd(9))} ${oneLine(value)}`,
  );
  const ending = { passed: "The proof passed.", failed: "The proof failed.", untested: "The proof is incomplete." };
  return [...sections, facts.join("\n"), paint(roleOf(view.outcome), ending[view.outcome])].join("\n\n");
}

export function proofLine({ id, outcome, status, ran_at, commit, url, checks }: ProofView, { paint }: Style): string {
  const rest = [localMinute(ran_at), commit && shortId(commit), url, `(${tallyOf(checks)})`].filter(Boolean).join(" ");
  return `${paint("id", shortId(id))} ${paint(roleOf(outcome), outcome.padEnd(8))} ${status.padEnd(5)} ${paint("quiet", rest)}`;
}

/** The end of what a failed command printed. */
export function lastLines(output: string): string[] {
  return output.split("\n").filter(Boolean).slice(-SHOWN_OUTPUT_LINES);
}

function checkLines({ name, outcome, details, output = "" }: Check, { paint }: Style): string[] {
  const lines = outcome === "passed" ? details.map((line) => paint("quiet", line)) : [...details, ...lastLines(output)];
  return [`${paint(roleOf(outcome), outcome.padEnd(8))} ${name}`, ...lines.map((line) => " ".repeat(9) + line)];
}

function roleOf(outcome: CheckResult): "strong" | "warning" {
  return outcome === "passed" ? "strong" : "warning";
}
