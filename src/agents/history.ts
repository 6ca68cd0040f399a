// Finds and reads the transcripts of an agent that is given by name.
import { existsSync, statSync } from "node:fs";
import { UserError } from "../base/errors.ts";
import type { Environment } from "../base/settings.ts";
import type { History } from "./profile.ts";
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

/** Every transcript that the agent has on disk, newest first. */
export function findTranscripts(client: string, env: Environment = process.env): TranscriptFile[] {
  const { folders, patterns } = historyOf(client);
  return folders(env)
    .filter((folder) => existsSync(folder))
    .flatMap((cwd) =>
      patterns.flatMap((pattern) => [...new Bun.Glob(pattern).scanSync({ cwd, absolute: true, followSymlinks: true })]),
    )
    .flatMap((path) => describe(client, path))
    .sort((a, b) => b.modifiedAt - a.modifiedAt || a.path.localeCompare(b.path));
}

function describe(client: string, path: string): TranscriptFile[] {
  // The agent may archive or delete a file while we list.
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return [];
  return [{ client, path, key: transcriptKey(client, path), bytes: stats.size, modifiedAt: Math.floor(stats.mtimeMs) }];
}

/** The transcript of conversation `id`, searched for near `path`, the transcript of its fork or subagent. */
export function findOriginTranscript(client: string, path: string, id: string): string | undefined {
  // The id is validated because it comes from a transcript and goes into a path or a glob.
  return /^[\w-]+$/.test(id) ? historyOf(client).findOrigin?.(path, id) : undefined;
}

/** The transcript's current path. Undefined if it is gone, or belongs to an agent that this version cannot read. */
export function locateTranscript(client: string, path: string): string | undefined {
  const history = agentNamed(client)?.history;
  return history && [path, ...(history.laterPaths?.(path) ?? [])].find((candidate) => existsSync(candidate));
}
