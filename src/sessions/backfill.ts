import { resolve } from "node:path";
import { messageOf } from "../base/errors.ts";
import type { Environment, Settings } from "../base/settings.ts";
import { byteSize, count } from "../base/text.ts";
import { findTranscripts, type TranscriptFile } from "../clients/transcripts/find.ts";
import { readTranscript } from "../clients/transcripts/read.ts";
import type { TranscriptClient } from "../clients/transcripts/types.ts";
import type { Project } from "../project/projects.ts";
import type { Store } from "../store/store.ts";
import { absorbSpool } from "./absorb.ts";
import { CLIENT_TITLES } from "./conversations.ts";
import { ingest, isUpToDate } from "./ingest.ts";
import { findPlace } from "./placing.ts";
import { applyRetention, retentionCutoff } from "./retention.ts";
import { isStoreFailure } from "./store-failure.ts";

const TAIL_BYTES = 64 * 1024;

export interface BackfillRequest {
  store: Store;
  settings: Settings;
  client: TranscriptClient;
  /** Only conversations that went on at or after this time. They are read whole. */
  since?: number;
  /** Only this project's conversations. */
  project?: Project;
  /** Only counts the files that would be read. */
  dryRun?: boolean;
  reasoning?: boolean;
  /** Says where the transcripts are. By default, this process's own. */
  env?: Environment;
  /** It is awaited, so that the worker can answer queries meanwhile. */
  onProgress(message: string): unknown;
}

export interface BackfillReport {
  client: TranscriptClient;
  dry_run: boolean;
  /** The transcripts that had something new, and their size on disk. */
  transcripts: number;
  bytes: number;
  /** Those that were read to their end before. */
  unchanged: number;
  messages: number;
  skipped_lines: number;
  /** Files that were archived but not understood. */
  unknown_format: string[];
  failed: { path: string; error: string }[];
}

/** Stores the history that a client has on disk, newest first. It can be stopped at any time, and run again. */
export async function backfill(request: BackfillRequest): Promise<BackfillReport> {
  const { store, settings, client, dryRun = false, onProgress } = request;
  // What hooks excluded may still be waiting there.
  if (!dryRun) absorbSpool(store, settings);
  const report: BackfillReport = {
    ...{ client, dry_run: dryRun, transcripts: 0, bytes: 0, unchanged: 0, messages: 0, skipped_lines: 0 },
    ...{ unknown_format: [], failed: [] },
  };
  const files = findTranscripts(client, request.env);
  const source = { client, reasoning: request.reasoning || settings.keep_reasoning, metrics: settings.metrics };
  for (const [index, file] of files.entries()) {
    const onBatch = (): unknown =>
      onProgress(`${index + 1} of ${count(files.length, "transcript")}, ${count(report.messages, "message")}`);
    await onBatch();
    try {
      if (!(await isWanted(file, request))) continue;
      if (isUpToDate(store, client, file.path)) {
        report.unchanged++;
        continue;
      }
      const read = dryRun ? undefined : await ingest(store, { ...source, path: file.path, onBatch });
      report.transcripts++;
      report.bytes += file.bytes;
      report.messages += read?.messages ?? 0;
      report.skipped_lines += read?.skippedLines ?? 0;
      if (read?.isUnknownFormat) report.unknown_format.push(file.path);
    } catch (error) {
      if (isStoreFailure(error)) throw error;
      report.failed.push({ path: file.path, error: messageOf(error) });
    }
  }
  if (!dryRun) await applyRetention({ store, settings, giveWay: async () => {} });
  return report;
}

export function describeBackfill(report: BackfillReport): string {
  const { client, transcripts, unchanged, messages, unknown_format, skipped_lines, failed } = report;
  const files = `${count(transcripts, `${CLIENT_TITLES[client]} transcript`)} (${byteSize(report.bytes)})`;
  const outcome = report.dry_run ? `Would read ${files}.` : `Stored ${count(messages, "message")} from ${files}.`;
  return [
    transcripts > 0
      ? outcome
      : unchanged + failed.length === 0 && `Found no ${CLIENT_TITLES[client]} transcript to read.`,
    unchanged > 0 && `${count(unchanged, "transcript")} had nothing new.`,
    skipped_lines > 0 && `Skipped ${count(skipped_lines, "damaged line")}.`,
    ...unknown_format.map((path) => `${path} is in a format that this version cannot read. A copy was kept.`),
    ...failed.map(({ error }) => error),
  ]
    .filter(Boolean)
    .join("\n");
}

async function isWanted(
  file: TranscriptFile,
  { store, settings, since = 0, project }: BackfillRequest,
): Promise<boolean> {
  const cutoff = Math.max(since, retentionCutoff(settings));
  if (cutoff > 0 && (file.modifiedAt < cutoff || (await lastStatedTime(file)) < cutoff)) return false;
  if (!project) return true;
  for await (const { conversation } of readTranscript(file.client, file.path)) {
    if (conversation?.cwd) return findPlace(store, resolve("/", conversation.cwd))?.project === project.seq;
  }
  return false;
}

/** Copying a home to a new machine makes every file look new. */
async function lastStatedTime({ path, bytes, modifiedAt }: TranscriptFile): Promise<number> {
  const tail = await Bun.file(path)
    .slice(Math.max(0, bytes - TAIL_BYTES))
    .text();
  const [, time = ""] = [...tail.matchAll(/(?<!\\)"timestamp":"([^"]+)"/g)].at(-1) ?? [];
  return Date.parse(time) || modifiedAt;
}
