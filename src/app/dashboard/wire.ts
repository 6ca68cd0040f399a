// The types and constants of the HTTP API, shared by the server and the page.

/** The answer to an operation: its `--json` result, and the remarks that the CLI would print on stderr. */
export interface Answer<Result = unknown> {
  result: Result;
  notices: string[];
  /** Pass this to the operation `undo` to reverse the call. */
  ticket?: string;
}

/** Names the browser's time zone, which is not the server's behind an SSH tunnel or in a container. */
export const ZONE_HEADER = "moorline-zone";

/** The HTTP status of an edit that was refused because it conflicts with a newer change. */
export const CONFLICT_STATUS = 409;

export interface Refusal {
  error: string;
}

/** The response to `GET pulse`, which the page requests once a second while it is visible. */
export interface PollResult {
  /** Changes whenever any process writes to the store. */
  version: string;
  runs: RunState[];
}

export const LONG_OPERATIONS = ["index", "proof", "pagesUpdate"] as const;

/** A long operation that is under way, or that failed. */
export interface RunState {
  name: (typeof LONG_OPERATIONS)[number];
  project: string | null;
  /** Its latest message. Absent once it has ended. */
  progress?: string;
  problems?: string[];
}

export interface ManualPage {
  /** The file name, without `.md`. */
  name: string;
  title: string;
  /** The heading that the contents page lists it under. */
  section: string;
  html: string;
  passages: Passage[];
}

/** A heading of the manual, with the plain text up to the next. */
export interface Passage {
  anchor: string;
  heading: string;
  text: string;
}
