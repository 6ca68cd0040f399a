/** A statement of a document that the code has outdated. */
export interface LineFinding {
  path: string;
  line: number;
  status: "contradicted" | "stale";
  reason: string;
  text: string;
  /** The commit that it was true of. */
  written_in: string;
  /** Null if the change is not committed. */
  broken_by: BreakingCommit | null;
  /** The files and folders that bore it out. */
  about: string[];
}

export interface BreakingCommit {
  commit: string;
  date: string;
  subject: string;
}

export interface Findings {
  findings: LineFinding[];
  files: string[];
  statements: number;
  /** How many may be older than the history that this clone has. */
  without_history: number;
  /** Time ran out. */
  unfinished: boolean;
}
