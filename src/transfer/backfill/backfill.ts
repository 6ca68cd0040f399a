import { findTranscripts, historyOf, readerOf, type TranscriptFile } from "../../agents/history.ts";
import { titleOf } from "../../agents/registry.ts";
import { messageOf } from "../../base/errors.ts";
import { Pace } from "../../base/pace.ts";
import { type Environment, hasPerFolderSettings, type Settings } from "../../base/settings.ts";
import { byteSize, count } from "../../base/text.ts";
import { statedBeginning } from "../../knowledge/sessions/beginning.ts";
import { conversationById } from "../../knowledge/sessions/conversations.ts";
import { type Advance, ingest, isUnread, isUpToDate, type Source } from "../../knowledge/sessions/ingest.ts";
import { findPlace } from "../../knowledge/sessions/placing.ts";
import { applyRetention, retentionCutoff } from "../../knowledge/sessions/retention.ts";
import { isStoreFailure } from "../../knowledge/sessions/store-failure.ts";
import { wakeForEmbedding } from "../../models/embed/queue.ts";
import type { Store } from "../../store/db/store.ts";
import type { Project } from "../../store/projects/projects.ts";
import { Destinations } from "./destinations.ts";
import { ReadAhead } from "./read-ahead.ts";

/** Roughly the share of a long transcript's time that goes to scanning it, before its first message is stored. */
const SCAN_SHARE = 0.4;

export interface BackfillRequest {
  store: Store;
  settings: Settings;
  client: string;
  /** Only conversations that went on at or after this time. They are read whole. */
  since?: number;
  /** Only this project's conversations. */
  project?: Project;
  /** Where to look for transcripts that lie beside the code. */
  folders?: string[];
  /** Only counts the files that would be read. */
  dryRun?: boolean;
  reasoning?: boolean;
  /** The environment that locates the transcripts. By default, this process's own. */
  env?: Environment;
  /** The callback is awaited, so that the worker can answer queries meanwhile. */
  onProgress(message: string): unknown;
}

export interface BackfillReport {
  client: string;
  dry_run: boolean;
  /** The transcripts that had something new, and their size on disk. */
  transcripts: number;
  bytes: number;
  /** Transcripts that were already read to their end. */
  unchanged: number;
  /** Transcripts of a project or home that is switched off, and those that name no folder. */
  left_out: number;
  /** The homes that the transcripts went to. */
  homes: string[];
  messages: number;
  skipped_lines: number;
  /** Files that were archived but not understood. */
  unknown_format: string[];
  failed: { path: string; error: string }[];
}

/** Stores the history that a client has on disk, newest first. It can be stopped at any time, and run again. */
export async function backfill(request: BackfillRequest): Promise<BackfillReport> {
  const { client, dryRun = false, onProgress } = request;
  const report: BackfillReport = {
    client,
    dry_run: dryRun,
    transcripts: 0,
    bytes: 0,
    unchanged: 0,
    left_out: 0,
    homes: [],
    messages: 0,
    skipped_lines: 0,
    unknown_format: [],
    failed: [],
  };
  const files = findTranscripts(client, request.env, request.folders);
  using destinations = new Destinations(request, files, dryRun);
  using _bulk = request.store.inBulk();
  const paths = await sureToBeRead(files, request);
  await using ahead = new ReadAhead({ client, paths, reasoning: request.reasoning || request.settings.keep_reasoning });
  const reached = new Set([request.settings]);
  const pace = new Pace(byteSize);
  let unread = files.reduce((sum, { bytes }) => sum + bytes, 0);
  for (const [index, file] of files.entries()) {
    unread -= file.bytes;
    const own: Advance = { scannedBytes: 0, storedBytes: 0, messages: 0 };
    const onBatch: Source["onBatch"] = (advanced) => {
      const { scannedBytes, storedBytes } = Object.assign(own, advanced);
      // A compressed file is longer when read.
      const within = (offset: number): number => Math.min(offset, file.bytes);
      const bytes = SCAN_SHARE * within(scannedBytes) + (1 - SCAN_SHARE) * within(storedBytes);
      const place = `${index + 1} of ${count(files.length, "transcript")}`;
      const rate = pace.after(report.bytes + bytes, unread + file.bytes - bytes);
      return onProgress(`${place}, ${count(report.messages + own.messages, "message")}${rate}`);
    };
    await onBatch({});
    try {
      if (!(await isRecent(file, request.since ?? 0))) continue;
      const settings = await destinations.settingsFor(file);
      if (!settings) report.left_out++;
      if (!settings || !(await isWanted(file, settings, request))) continue;
      const store = dryRun ? destinations.existingStore(settings) : destinations.storeOf(settings);
      if (store && (isUpToDate(store, client, file.path) || isCopyOfRecorded(store, file))) {
        report.unchanged++;
        continue;
      }
      reached.add(settings);
      const reasoning = request.reasoning || settings.keep_reasoning;
      const preread = await ahead.take(file.path, (scannedBytes) => onBatch({ scannedBytes }));
      const source = { client, reasoning, metrics: settings.metrics, path: file.path, onBatch, preread };
      const read = store && !dryRun ? await ingest(store, source) : undefined;
      if (!report.homes.includes(settings.home)) report.homes.push(settings.home);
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
  for (const settings of dryRun ? [] : reached) {
    await applyRetention({ store: destinations.storeOf(settings), settings, giveWay: async () => {} });
    // The caller wakes the worker of its own home.
    if (settings !== request.settings) await wakeForEmbedding(settings);
  }
  return report;
}

export function describeBackfill(report: BackfillReport): string {
  const { client, transcripts, unchanged, left_out, homes, messages, unknown_format, skipped_lines, failed } = report;
  const files = `${count(transcripts, `${titleOf(client)} transcript`)} (${byteSize(report.bytes)})`;
  const outcome = report.dry_run ? `Would read ${files}.` : `Stored ${count(messages, "message")} from ${files}.`;
  return [
    transcripts > 0
      ? outcome
      : unchanged + left_out + failed.length === 0 && `Found no ${titleOf(client)} transcript to read.`,
    homes.length > 1 && `Each goes to the home of the folder that it began in: ${homes.join(", ")}.`,
    left_out > 0 && `Left out ${count(left_out, "transcript")} whose folder is switched off or not known.`,
    unchanged > 0 && `${count(unchanged, "transcript")} had nothing new.`,
    skipped_lines > 0 && `Skipped ${count(skipped_lines, "damaged line")}.`,
    ...unknown_format.map((path) => `${path} is in a format that this version cannot read. A copy was kept.`),
    ...failed.map(({ error }) => error),
  ]
    .filter(Boolean)
    .join("\n");
}

/** The new files that can be read ahead. With settings by folder, a file's home may depend on those stored before it. */
async function sureToBeRead(files: TranscriptFile[], request: BackfillRequest): Promise<string[]> {
  const { store, settings, since = 0 } = request;
  if (request.dryRun || request.project || hasPerFolderSettings(settings)) return [];
  const cutoff = Math.max(since, retentionCutoff(settings));
  const paths: string[] = [];
  for (const file of files) {
    if (isUnread(store, file.client, file.path) && (await isRecent(file, cutoff).catch(() => false)))
      paths.push(file.path);
  }
  return paths;
}

function isCopyOfRecorded(store: Store, { client, path }: TranscriptFile): boolean {
  const original = historyOf(client).originalOf?.(path);
  return Boolean(original && conversationById(store, original)?.last_at);
}

async function isWanted(file: TranscriptFile, settings: Settings, request: BackfillRequest): Promise<boolean> {
  if (!(await isRecent(file, retentionCutoff(settings)))) return false;
  if (!request.project) return true;
  const start = settings === request.settings ? await statedBeginning(file.client, file.path) : undefined;
  return start !== undefined && findPlace(request.store, start.cwd, start.remote)?.project === request.project.seq;
}

async function isRecent(file: TranscriptFile, cutoff: number): Promise<boolean> {
  return cutoff <= 0 || (file.modifiedAt >= cutoff && (await lastStatedTime(file)) >= cutoff);
}

/** The last time stated in the transcript. Its modification time is only a fallback, since copying a file resets it. */
async function lastStatedTime({ client, path, modifiedAt }: TranscriptFile): Promise<number> {
  return (await (await readerOf(client)).lastTime(path)) ?? modifiedAt;
}
