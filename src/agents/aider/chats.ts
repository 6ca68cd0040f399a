// Aider appends every chat in a project to one Markdown file, each under a heading with its local time.
import { statSync } from "node:fs";
import { dirname } from "node:path";
import { outlineOf } from "../steps/numbered.ts";
import { readProjectFile } from "../steps/project-file.ts";
import { digest } from "../transcripts/json.ts";

const START = /^(?=# aider chat started at )/m;
const HEADING = /^# aider chat started at (\S*) ?(\S*).*/;

export interface Chat {
  /** The same wherever the project moves, and as the chat grows. */
  id: string;
  startedAt: number;
  /** When the next chat began, or the file last changed. */
  endedBy: number;
  text: string;
}

/** A backfill asks for the file once for each of its chats. */
let latest: { stamp: string; chats: Chat[] } | undefined;

/** Those in which something was typed. */
export function chatsIn(file: string): Chat[] {
  const { size, mtimeMs } = statSync(file);
  const stamp = `${file} ${size} ${mtimeMs}`;
  if (latest?.stamp !== stamp) latest = { stamp, chats: split(file) };
  return latest.chats;
}

function split(file: string): Chat[] {
  const { text: whole = "", changedAt = 0 } = readProjectFile(dirname(file), file) ?? {};
  const ids = new Set<string>();
  const startOf = (text = ""): number => {
    const [, day, clock] = HEADING.exec(text) ?? [];
    const stated = Date.parse(`${day}T${clock}`);
    return stated > 0 ? Math.min(stated, changedAt) : changedAt;
  };
  return whole.split(START).flatMap((text, index, all) => {
    const heading = HEADING.exec(text)?.[0] ?? "";
    const opening = /^#### .*/m.exec(text)?.[0].trim();
    if (!opening) return [];
    let id = digest(heading.trim(), outlineOf(opening));
    // A script can start the same chat twice in one second.
    while (ids.has(id)) id = digest(id);
    ids.add(id);
    return { id, startedAt: startOf(text), endedBy: startOf(all[index + 1]), text: text.slice(heading.length) };
  });
}
