import { codeOf } from "../../base/errors.ts";
import type { Settings } from "../../base/settings.ts";
import { clip, oneLine } from "../../base/text.ts";
import type { Store } from "../../store/db/store.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import type { Project } from "../../store/projects/projects.ts";
import type { Target } from "./claim.ts";

export type Status = "fresh" | "stale" | "contradicted" | "unchecked";

export interface Verdict {
  status: Status;
  /** Missing only for an entry that cites nothing. */
  reason?: string;
  /** The branch where the note was written, if its claims fail here only because that is not merged. */
  unmergedBranch?: string;
  /** Its code is not pulled yet, or lies outside a sparse checkout. */
  isNotHere?: boolean;
}

export interface CheckContext {
  store: Store;
  settings: Settings;
  checkout: Checkout | undefined;
  project: Project | undefined;
  /** A hook's deadline, in `performance.now()` milliseconds. With one, this process runs neither git nor the parser. */
  deadline?: number;
  /** Ignores cached verdicts, and has no time limit. */
  thorough?: boolean;
}

/** The verdict on one claim. */
export interface Finding extends Verdict {
  /** It comes from the quick check, and the full check, with the parser and git, could say more. */
  isProvisional?: boolean;
  /** The cited thing is no longer in its place, so the finding rests on a search of the whole tree. */
  isMissing?: boolean;
  movedTo?: Target;
}

export const FRESH: Finding = { status: "fresh" };
export const UNCHECKED: Verdict = { status: "unchecked" };

const WORST_FIRST: Status[] = ["contradicted", "stale", "unchecked", "fresh"];
const MOST_REASONS = 3;
const REASON_CHARS = 160;

/** A note's verdict is that of its worst claim, with the reasons of all that failed. */
export function overallVerdict(findings: Finding[]): Verdict {
  const sorted = findings.toSorted((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
  const status = sorted[0]?.status;
  if (!status) return UNCHECKED;
  if (status === "fresh") return { status, reason: "what it cites is unchanged" };
  const relevant = sorted.filter((finding) => finding.status === status || hasFailed(finding));
  const reasons = [...new Set(relevant.map(({ reason = "" }) => clip(oneLine(reason), REASON_CHARS)))];
  const more = reasons.length > MOST_REASONS ? [`and ${reasons.length - MOST_REASONS} more`] : [];
  return {
    status,
    reason: [...reasons.slice(0, MOST_REASONS), ...more].join("; "),
    ...(findings.some(({ isNotHere }) => isNotHere) && { isNotHere: true }),
  };
}

export function verdictOnError(error: unknown): Verdict {
  return { status: "unchecked", reason: `checking it failed (${codeOf(error) || "unexpected error"})` };
}

export function hasFailed({ status }: Verdict): boolean {
  return status === "stale" || status === "contradicted";
}

export function ranksLower({ status, unmergedBranch }: Verdict): boolean {
  return status === "contradicted" || unmergedBranch !== undefined;
}
