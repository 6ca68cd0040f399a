// Applies today's rules for hidden text to the conversations that an older version stored.

import { findTranscripts, locateTranscript } from "../../../agents/history.ts";
import { agentsWith } from "../../../agents/registry.ts";
import type { JobContext } from "../../../store/db/jobs.ts";
import { dropOldWords, sweepEverywhere } from "./everywhere.ts";
import { relatedConversations, type Scanned, valuesOfTranscripts } from "./related.ts";
import { archiveFormatOf, sweepConversation } from "./sweep.ts";
import { sweepNotes } from "./sweep-notes.ts";

/** Hidden values are never stored, so they can be found only where the client still has the transcript. */
export async function revisitConversations({ store, giveWay }: JobContext): Promise<void> {
  const files = agentsWith("history").flatMap(({ name }) => findTranscripts(name));
  const onDisk = new Map(files.map(({ key, path }) => [key, path]));
  const sql = `SELECT key, client, path, conversation FROM transcripts JOIN conversations ON id = conversation
               WHERE conversation IN (SELECT value FROM json_each(?))`;
  const done = new Set<string>();
  for (const id of store.column<string>("SELECT id FROM conversations ORDER BY last_at DESC")) {
    if (done.has(id)) continue;
    const format = await archiveFormatOf(store, id);
    const related = relatedConversations(store, [id]);
    const transcripts = store.all<Scanned & { key: string }>(sql, JSON.stringify(related)).flatMap((each) => {
      const path = onDisk.get(each.key) ?? (each.path && locateTranscript(each.client, each.path));
      return path ? { ...each, path } : [];
    });
    const hidden = await valuesOfTranscripts(store, transcripts, giveWay);
    for (const each of related) {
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
