import type { ArchiveFormat } from "../../../agents/transcripts/reader.ts";
import type { Batch } from "../../../agents/transcripts/types.ts";
import type { Store } from "../../../store/db/store.ts";
import { dropOldWords, sweepEverywhere } from "./everywhere.ts";
import { hideInBatch } from "./hide.ts";
import {
  relatedConversations,
  relatedTranscripts,
  type Scanned,
  scanAndSaveProgress,
  valuesOfTranscripts,
} from "./related.ts";
import type { Scan } from "./scan.ts";
import { sweepConversation } from "./sweep.ts";
import { sweepNotes } from "./sweep-notes.ts";
import { HiddenValues } from "./values.ts";

/** Redacts hidden values while a transcript is read, and then in what its related conversations stored earlier. */
export class HiddenValueFilter {
  #values = new HiddenValues();
  #related: string[] = [];
  #scannedTo = -1;

  constructor(
    private readonly store: Store,
    private readonly transcript: Scanned,
    private readonly format: ArchiveFormat,
    /** Told the offset that was reached, if it is this transcript that is being scanned. */
    private readonly giveWay: (scanned?: number) => unknown,
    private readonly firstScan?: Scan,
  ) {}

  /** The whole file is scanned first, so a value is also hidden in the turns before the one that marks it. */
  async hide(batch: Batch): Promise<Batch> {
    const { offset } = batch.cursor;
    // The file may have grown since the first scan.
    const covering = offset <= (this.firstScan?.progress?.offset ?? -1) ? this.firstScan : undefined;
    if (offset > this.#scannedTo) await this.#scan(batch.conversation?.parentId, covering);
    return hideInBatch(batch, this.#values, this.format);
  }

  /** Redacts what was stored before the values were known. Call it once the whole file is recorded. */
  async sweep(): Promise<void> {
    const { store, transcript } = this;
    // Recording may have shown that the conversation is a fork.
    const wasScanned = this.#related.length > 0;
    const areRelatedKnown = relatedConversations(store, [transcript.conversation]).every((id) =>
      this.#related.includes(id),
    );
    if (!areRelatedKnown) await this.#scan();
    const sql = `SELECT key, unswept FROM transcript_scans
                 WHERE unswept > 0 AND conversation IN (SELECT value FROM json_each(?))`;
    const due = store.rows<[string, number]>(sql, JSON.stringify(this.#related));
    const whole = due.length > 0 || (wasScanned && !areRelatedKnown && this.#values.size > 0) ? this.#related : [];
    if (whole.length === 0 && this.#values.size === 0) return;
    const hasChanged = sweepEverywhere(store, (each) => {
      for (const id of whole) sweepConversation(each, id, this.#values, this.format);
      for (const id of new Set([transcript.conversation, ...whole])) sweepNotes(each, id, this.#values);
    });
    if (hasChanged) dropOldWords(store);
    // Clear the counter only if it is unchanged: values that another process found meanwhile still need a sweep.
    const done = "UPDATE transcript_scans SET unswept = 0 WHERE key = ? AND unswept = ?";
    if (due.length > 0) store.writeDerived(() => due.map((scan) => store.run(done, ...scan)));
  }

  async #scan(origin?: string, firstScan?: Scan): Promise<void> {
    const { store, transcript, giveWay } = this;
    this.#related = relatedConversations(store, [
      transcript.conversation,
      ...this.#related,
      ...(origin ? [origin] : []),
    ]);
    const related = relatedTranscripts(store, this.#related, transcript);
    this.#values = await valuesOfTranscripts(store, related, () => giveWay());
    this.#scannedTo = await scanAndSaveProgress(store, transcript, this.#values, giveWay, firstScan);
  }
}
