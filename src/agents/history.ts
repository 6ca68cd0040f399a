// Finds and reads the transcripts of an agent that is given by name.
import { existsSync, statSync } from "node:fs";
import { UserError } from "../base/errors.ts";
import type { Environment } from "../base/settings.ts";
import { splitTranscriptPath } from "./locations.ts";
import type { History, TranscriptStats } from "./profile.ts";
import { agentNamed } from "./registry.ts";
import type { TranscriptReader } from "./transcripts/reader.ts";

export interface TranscriptFile {
  client: string;
  path: string;
  /** The key under which the file's cursor is saved. It stays the same when the file is moved or compressed. */
  key: string;
  bytes: number;
  modifiedAt: number;
}

export function historyOf(client: string): History {
  const history = agentNamed(client)?.history;
  if (history) return history;
  throw new UserError(`This version cannot read the transcripts of ${client}. Upgrade Moorline.`);
}

export function readerOf(client: string): Promise<TranscriptReader> {
  return historyOf(client).loadReader();
}

export function transcriptKey(client: string, path: string): string {
  return `${client}/${historyOf(client).keyOf(path)}`;
}

/** Every transcript that the agent has on disk, newest first. Some agents keep theirs in the `projects`' folders. */
export function findTranscripts(
  client: string,
  env: Environment = process.env,
  projects: string[] = [],
): TranscriptFile[] {
  const { folders, patterns } = historyOf(client);
  const options = { absolute: true, followSymlinks: true };
  const files = folders(env, projects)
    .filter((folder) => existsSync(`${folder}/`))
    .flatMap((cwd) =>
      patterns.flatMap((pattern) => [
        ...new Bun.Glob(pattern).scanSync({ cwd, dot: pattern.startsWith("."), ...options }),
      ]),
    );
  return [...new Set(files)]
    .flatMap((file) => transcriptsIn(client, file))
    .sort((a, b) => b.modifiedAt - a.modifiedAt || a.path.localeCompare(b.path));
}

function transcriptsIn(client: string, file: string): TranscriptFile[] {
  // The agent may archive or delete a file while we list.
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return [];
  const held = heldIn(historyOf(client), file) ?? [{ size: stats.size, mtimeMs: stats.mtimeMs, id: "" }];
  return held.map(({ id, size, mtimeMs }) => {
    const path = id ? `${file}#${id}` : file;
    return { client, path, key: transcriptKey(client, path), bytes: size, modifiedAt: Math.floor(mtimeMs) };
  });
}

/** Throws as `statSync` does if the transcript is gone. */
export function statTranscript(client: string, path: string): TranscriptStats {
  const held = heldAt(historyOf(client), path);
  if (held) return held;
  const stats = statSync(path);
  if (!stats.isFile()) throw new UserError(`${path} is not a file, so it cannot be a transcript.`);
  return stats;
}

function heldAt(history: History, path: string): TranscriptStats | undefined {
  const { file, id } = splitTranscriptPath(path);
  return id && existsSync(file) ? heldIn(history, file, id)?.[0] : undefined;
}

/** A file that cannot be read counts as one transcript, so that its reader says what is wrong. */
function heldIn(history: History, file: string, id?: string): (TranscriptStats & { id: string })[] | undefined {
  try {
    return history.conversationsIn?.(file, id);
  } catch {
    return undefined;
  }
}

/** The transcript of conversation `id`, searched for near `path`, the transcript of its fork or subagent. */
export function findOriginTranscript(client: string, path: string, id: string): string | undefined {
  // The id is validated because it comes from a transcript and goes into a path or a glob.
  const origin = /^[\w-]+$/.test(id) ? historyOf(client).findOrigin?.(path, id) : undefined;
  return origin && locateTranscript(client, origin);
}

/** The transcript's current path. Undefined if it is gone, or belongs to an agent that this version cannot read. */
export function locateTranscript(client: string, path: string): string | undefined {
  const history = agentNamed(client)?.history;
  return (
    history &&
    [path, ...(history.laterPaths?.(path) ?? [])].find(
      (candidate) => existsSync(candidate) || heldAt(history, candidate),
    )
  );
}
