// State that a conversation's hooks pass to each other. It is kept in a file, since the next hook may run before the
// worker has written to the store.
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseRecord } from "../../agents/transcripts/json.ts";
import { contentHash } from "../../base/ids.ts";
import { DAY_MS } from "../../base/time.ts";

/**
 * How long marks are kept. Clients delete a transcript after about this long, and its conversation cannot be resumed.
 */
const KEPT_MS = 30 * DAY_MS;

export interface Marks {
  /** The entries injected since the last compaction, by `seq`. */
  given: number[];
  compactedAt: number;
  /** When the agent last finished a turn. */
  stoppedAt?: number;
  /** The context window in tokens, once the client has stated it. */
  window?: number;
  /** The highest share of the context window that the agent was warned of since the last compaction. */
  warnedAt?: number;
  /** The folder that the conversation began in. Kept only while the config treats some folders apart. */
  beganIn?: string;
  /** The agent was invited to save a rule. */
  wasInvited?: boolean;
  /** The agent was told that the store is missing. */
  knowsOfDeletion?: boolean;
}

function marksFolder(home: string): string {
  return join(home, "marks");
}

function marksPath(home: string, conversation: string): string {
  return join(marksFolder(home), `${contentHash(conversation).toString(36)}.jsonl`);
}

/** Appends, since the hooks of parallel tool calls run at once. */
export function addMarks(home: string, conversation: string, marks: Partial<Marks>): void {
  mkdirSync(marksFolder(home), { recursive: true, mode: 0o700 });
  appendFileSync(marksPath(home, conversation), `${JSON.stringify(marks)}\n`, { mode: 0o600 });
}

export function readMarks(home: string, conversation: string): Marks {
  const path = marksPath(home, conversation);
  const marks: Marks = { given: [], compactedAt: 0 };
  for (const line of existsSync(path) ? readFileSync(path, "utf8").trimEnd().split("\n") : []) {
    const { given = [], ...latest }: Partial<Marks> = parseRecord(line) ?? {};
    if (latest.compactedAt) Object.assign(marks, { given: [], warnedAt: 0 });
    Object.assign(marks, latest).given.push(...given);
  }
  return marks;
}

export function pruneMarks(home: string): void {
  const folder = marksFolder(home);
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const path = join(folder, name);
    if (statSync(path).mtimeMs < Date.now() - KEPT_MS) rmSync(path, { force: true });
  }
}
