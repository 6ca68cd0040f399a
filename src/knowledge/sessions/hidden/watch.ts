import type { ArchiveFormat } from "../../../agents/transcripts/reader.ts";
import type { Batch } from "../../../agents/transcripts/types.ts";
import type { Store } from "../../../store/db/store.ts";
import { dropOldWords, sweepEverywhere } from "./everywhere.ts";
import { hideInBatch } from "./hide.ts";
import { kinOf, type Scanned, scanAndNote, transcriptsOfKin, valuesOfTranscripts } from "./kin.ts";
import { sweepConversation } from "./sweep.ts";
import { sweepNotes } from "./sweep-notes.ts";
import { HiddenValues } from "./values.ts";

/** Keeps hidden values out of one reading of a transcript, and out of what its conversation's kin stored earlier. */
export class HiddenWatch {
  #values = new HiddenValues();
  #kin: string[] = [];
  #scannedTo = -1;

  constructor(
    private readonly store: Store,
    private readonly transcript: Scanned,
    private readonly format: ArchiveFormat,
    private readonly giveWay: () => unknown,
  ) {}

  /** The whole file is scanned first, so a value is also hidden in the turns before the one that marks it. */
  async hide(batch: Batch): Promise<Batch> {
    if (batch.cursor.offset > this.#scannedTo) await this.#scan(batch.conversation?.parentId);
    return hideInBatch(batch, this.#values, this.format);
  }

  /** Called once the file is recorded. */
  async sweep(): Promise<void> {
    const { store, transcript } = this;
    // Recording may have shown that the conversation is a fork.
    const wasScanned = this.#kin.length > 0;
    const isKinKnown = kinOf(store, [transcript.conversation]).every((id) => this.#kin.includes(id));
    if (!isKinKnown) await this.#scan();
    const sql = `SELECT key, unswept FROM transcript_scans
                 WHERE unswept > 0 AND conversation IN (SELECT value FROM json_each(?))`;
    const due = store.rows<[string, number]>(sql, JSON.stringify(this.#kin));
    const whole = due.length > 0 || (wasScanned && !isKinKnown && this.#values.size > 0) ? this.#kin : [];
    if (whole.length === 0 && this.#values.size === 0) return;
    const hasChanged = sweepEverywhere(store, (each) => {
      for (const id of whole) sweepConversation(each, id, this.#values, this.format);
      for (const id of new Set([transcript.conversation, ...whole])) sweepNotes(each, id, this.#values);
    });
    if (hasChanged) dropOldWords(store);
    // Another process may have found more meanwhile, which then stays due.
    const done = "UPDATE transcript_scans SET unswept = 0 WHERE key = ? AND unswept = ?";
    if (due.length > 0) store.writeDerived(() => due.map((scan) => store.run(done, ...scan)));
  }

  async #scan(origin?: string): Promise<void> {
    const { store, transcript, giveWay } = this;
    this.#kin = kinOf(store, [transcript.conversation, ...this.#kin, ...(origin ? [origin] : [])]);
    this.#values = await valuesOfTranscripts(store, transcriptsOfKin(store, this.#kin, transcript), giveWay);
    this.#scannedTo = await scanAndNote(store, transcript, this.#values, giveWay);
  }
}
