// What the server and the page say to each other.

/** The answer to an operation: its `--json` result, and the remarks that the CLI would print on stderr. */
export interface Answer<Result = unknown> {
  result: Result;
  notices: string[];
  /** What the operation `undo` takes to reverse it. */
  ticket?: string;
}

/** Names the browser's time zone, which is not the server's behind an SSH tunnel or in a container. */
export const ZONE_HEADER = "moorline-zone";

/** The status of a refusal to overwrite a change that was made meanwhile. */
export const CLASH_STATUS = 409;

export interface Refusal {
  error: string;
}

/** Asked for once a second while the page is in view. */
export interface Pulse {
  /** Differs after any process has written to the store. */
  version: string;
  /** The latest word from each operation that is still running, by its name. */
  progress: Record<string, string>;
}

export interface ManualPage {
  /** Its file's name, without `.md`. */
  name: string;
  title: string;
  html: string;
}
