import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { Environment } from "../../base/settings.ts";
import type { TranscriptClient } from "./types.ts";

export interface TranscriptFile {
  client: TranscriptClient;
  path: string;
  /** Names the file wherever it is moved and however it is compressed: the key to save its cursor under. */
  key: string;
  bytes: number;
  modifiedAt: number;
}

const HISTORY = {
  claude: {
    variable: "CLAUDE_CONFIG_DIR",
    home: ".claude",
    folders: ["projects"],
    patterns: ["*/*.jsonl{,.zst}", "*/*/subagents/**/agent-*.jsonl{,.zst}"],
  },
  codex: {
    variable: "CODEX_HOME",
    home: ".codex",
    folders: ["sessions", "archived_sessions"],
    patterns: ["**/rollout-*.jsonl{,.zst}"],
  },
} as const;

export function transcriptKey(client: TranscriptClient, path: string): string {
  const name = basename(path).replace(/\.zst$/, "");
  // An agent id need only be unique within its session.
  const session = /([^/]+)\/subagents\//.exec(path)?.[1];
  return [client, session, name].filter(Boolean).join("/");
}

/** Every transcript that the client has on disk, newest first. */
export function findTranscripts(client: TranscriptClient, env: Environment = process.env): TranscriptFile[] {
  const { variable, home, folders, patterns } = HISTORY[client];
  const root = env[variable] || join(env.HOME || homedir(), home);
  return folders
    .map((folder) => join(root, folder))
    .filter((folder) => existsSync(folder))
    .flatMap((cwd) =>
      patterns.flatMap((pattern) => [...new Bun.Glob(pattern).scanSync({ cwd, absolute: true, followSymlinks: true })]),
    )
    .flatMap((path) => describe(client, path))
    .sort((a, b) => b.modifiedAt - a.modifiedAt || a.path.localeCompare(b.path));
}

function describe(client: TranscriptClient, path: string): TranscriptFile[] {
  // The client may archive or delete a file while we list.
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return [];
  return [{ client, path, key: transcriptKey(client, path), bytes: stats.size, modifiedAt: Math.floor(stats.mtimeMs) }];
}

/** The transcript of the conversation that a fork or a subagent came from, found from the path of its own. */
export function findOriginTranscript(client: TranscriptClient, path: string, id: string): string | undefined {
  if (!/^[\w-]+$/.test(id)) return undefined;
  if (client === "claude") {
    return locateTranscript(join(/^(.*)\/[^/]+\/subagents\//.exec(path)?.[1] ?? dirname(path), `${id}.jsonl`));
  }
  const root = /^(.*)\/(?:archived_)?sessions\//.exec(path)?.[1];
  const files = new Bun.Glob(`**/rollout-*${id}.jsonl{,.zst}`);
  return HISTORY.codex.folders
    .flatMap((folder) => (root && existsSync(join(root, folder)) ? join(root, folder) : []))
    .flatMap((cwd) => [...files.scanSync({ cwd, absolute: true })])[0];
}

/** Where a transcript is now: between a hook and its job, Codex may have archived or compressed it. */
export function locateTranscript(path: string): string | undefined {
  const archived = path.replace(/\/sessions\/\d{4}\/\d\d\/\d\d\//, "/archived_sessions/");
  return [path, `${path}.zst`, archived, `${archived}.zst`].find((candidate) => existsSync(candidate));
}
