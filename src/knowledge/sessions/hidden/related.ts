// Related conversations share their hidden values. Related means linked through any chain of subagents and forks.

import { findOriginTranscript, locateTranscript, statTranscript, transcriptKey } from "../../../agents/history.ts";
import type { ScanProgress } from "../../../agents/transcripts/reader.ts";
import { codeOf } from "../../../base/errors.ts";
import type { Store } from "../../../store/db/store.ts";
import { isStoreFailure } from "../store-failure.ts";
import { type Scan, scanTranscript } from "./scan.ts";
import { HiddenValues } from "./values.ts";

/** A transcript and the conversation that it belongs to. */
export interface Scanned {
  client: string;
  path: string;
  conversation: string;
}

/** A cache of scanned values, by path. Without it, each of many subagents would rescan the files of all the others. */
const recent = new Map<string, { state: string; values: HiddenValues }>();
const RECENT_MS = 60_000;

export function relatedConversations(store: Store, ids: string[]): string[] {
  const sql = `WITH RECURSIVE kin (id) AS (
                 SELECT value FROM json_each(?)
                 UNION SELECT parent FROM kin JOIN conversations USING (id) WHERE parent IS NOT NULL
                 UNION SELECT origin FROM kin JOIN conversations USING (id) WHERE origin IS NOT NULL
                 UNION SELECT conversations.id FROM kin JOIN conversations ON parent = kin.id
                 UNION SELECT conversations.id FROM kin JOIN conversations ON origin = kin.id
               ) SELECT id FROM kin`;
  return store.column(sql, JSON.stringify(ids));
}

/**
 * Scans a transcript, adds its values to `hidden`, saves the progress and returns the offset reached. `hidden` holds
 * the values of the related conversations; a value that is new to them all marks them as needing a sweep. `firstScan` is one
 * that was already made of the whole file.
 */
export async function scanAndSaveProgress(
  store: Store,
  scanned: Scanned,
  hidden: HiddenValues,
  giveWay: (offset: number) => unknown,
  firstScan?: Scan,
): Promise<number> {
  const { client, path, conversation } = scanned;
  const key = transcriptKey(client, path);
  const saved = store.value<string>("SELECT progress FROM transcript_scans WHERE key = ?", key);
  const before: ScanProgress | undefined = saved ? JSON.parse(saved) : undefined;
  const { size, mtimeMs } = statTranscript(client, path);
  const stateAt = (progress: string | undefined): string => `${size} ${mtimeMs} ${progress}`;
  const known = recent.get(path);
  if (before && known?.state === stateAt(saved)) {
    hidden.add(known.values);
    return before.offset;
  }
  const scan = (!before && firstScan) || (await scanTranscript(client, path, before, giveWay));
  if (scan.progress?.rows.length) {
    recent.set(path, { state: stateAt(JSON.stringify(scan.progress)), values: scan.values });
    setTimeout(() => recent.delete(path), RECENT_MS).unref();
  }
  const isSweepDue = hidden.add(scan.values) && scan.foundNewValue;
  if (!scan.progress || scan.progress === before) return before?.offset ?? 0;
  store.writeDerived(() =>
    store.run(
      `INSERT INTO transcript_scans VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE
       SET conversation = ?2, path = ?3, progress = ?4, unswept = unswept + ?5`,
      key,
      conversation,
      path,
      JSON.stringify(scan.progress),
      Number(isSweepDue),
    ),
  );
  return scan.progress.offset;
}

/** The hidden values of these transcripts. An unreadable file is skipped here, and reported when it is recorded. */
export async function valuesOfTranscripts(
  store: Store,
  transcripts: Scanned[],
  giveWay: () => unknown,
): Promise<HiddenValues> {
  const hidden = new HiddenValues();
  for (const transcript of transcripts) {
    try {
      await scanAndSaveProgress(store, transcript, hidden, giveWay);
    } catch (error) {
      if (!codeOf(error) || isStoreFailure(error)) throw error;
    }
  }
  return hidden;
}

/**
 * The related transcripts, other than `own`, that may hold a value. One that was fully scanned and had none is skipped.
 */
export function relatedTranscripts(store: Store, related: string[], own: Scanned): Scanned[] {
  const ownKey = transcriptKey(own.client, own.path);
  return related.flatMap((conversation) => {
    const sql = "SELECT key, path, progress FROM transcript_scans WHERE conversation = ?";
    const scans = store.all<{ key: string; path: string; progress: string }>(sql, conversation);
    if (scans.length === 0 && conversation !== own.conversation) {
      const named = store.value<string>("SELECT path FROM conversations WHERE id = ?", conversation);
      const path =
        (named && locateTranscript(own.client, named)) || findOriginTranscript(own.client, own.path, conversation);
      return path && transcriptKey(own.client, path) !== ownKey ? { client: own.client, path, conversation } : [];
    }
    return scans.flatMap((scan) => {
      const path = scan.key === ownKey ? undefined : locateTranscript(own.client, scan.path);
      const { rows, offset }: ScanProgress = JSON.parse(scan.progress);
      return path && (rows.length > 0 || Bun.file(path).size !== offset)
        ? { client: own.client, path, conversation }
        : [];
    });
  });
}
