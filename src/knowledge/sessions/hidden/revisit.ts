// Brings conversations that an older version stored up to what recording does now.

import { findTranscripts, locateTranscript } from "../../../agents/history.ts";
import { agentsWith } from "../../../agents/registry.ts";
import type { JobContext } from "../../../store/db/jobs.ts";
import { dropOldWords, sweepEverywhere } from "./everywhere.ts";
import { kinOf, type Scanned, valuesOfTranscripts } from "./kin.ts";
import { archiveFormatOf, sweepConversation } from "./sweep.ts";
import { sweepNotes } from "./sweep-notes.ts";

/** A value is found again only where the client still has the transcript: the store never held it. */
export async function revisitConversations({ store, giveWay }: JobContext): Promise<void> {
  const files = agentsWith("history").flatMap(({ name }) => findTranscripts(name));
  const onDisk = new Map(files.map(({ key, path }) => [key, path]));
  const sql = `SELECT key, client, path, conversation FROM transcripts JOIN conversations ON id = conversation
               WHERE conversation IN (SELECT value FROM json_each(?))`;
  const done = new Set<string>();
  for (const id of store.column<string>("SELECT id FROM conversations ORDER BY last_at DESC")) {
    if (done.has(id)) continue;
    const format = await archiveFormatOf(store, id);
    const kin = kinOf(store, [id]);
    const transcripts = store.all<Scanned & { key: string }>(sql, JSON.stringify(kin)).flatMap((each) => {
      const path = onDisk.get(each.key) ?? (each.path && locateTranscript(each.client, each.path));
      return path ? { ...each, path } : [];
    });
    const hidden = await valuesOfTranscripts(store, transcripts, giveWay);
    for (const each of kin) {
      sweepEverywhere(store, (copy) => {
        sweepConversation(copy, each, hidden, format);
        sweepNotes(copy, each, hidden);
      });
      done.add(each);
      await giveWay();
    }
  }
  dropOldWords(store);
}
