import { on } from "node:events";
import { Worker } from "node:worker_threads";
import { readerOf } from "../../agents/history.ts";
import type { Batch, Cursor } from "../../agents/transcripts/types.ts";
import { ENTRY_POINT } from "../../base/self.ts";
import { HiddenValues } from "../../knowledge/sessions/hidden/values.ts";
import type { Preread } from "../../knowledge/sessions/ingest.ts";
import type { Assignment, Message } from "./reading-thread.ts";

/** Left to itself, the collector lets this thread's heap grow to several times what it holds. */
const COLLECT_EVERY_BYTES = 8 * 1024 * 1024;

/**
 * Parses and redacts transcripts on a second thread while this one stores them, which is about as much work. Whatever
 * that thread fails at is read again here, where the error can be reported.
 */
export class ReadAhead {
  readonly #bytesAhead = new Int32Array(new SharedArrayBuffer(4));
  readonly #positions: Map<string, number>;
  readonly #thread?: Worker;
  readonly #messages?: AsyncIterator<Message[]>;
  /** The position of the path that the next message is about. */
  #position = 0;
  #uncollected = 0;

  constructor(private readonly work: Omit<Assignment, "bytesAhead">) {
    this.#positions = new Map(work.paths.map((path, position) => [path, position]));
    if (work.paths.length === 0) return;
    const workerData: Assignment = { ...work, bytesAhead: this.#bytesAhead };
    // `smol` is Bun's own option, for a heap that is collected sooner.
    const options = { workerData, smol: true };
    this.#thread = new Worker(ENTRY_POINT, options);
    this.#messages = on(this.#thread, "message", { close: ["exit"] });
  }

  /** Call it in the order of the paths. Any may be left out, and its batches need not be taken. */
  async take(path: string, onScanned: (offset: number) => unknown): Promise<Preread | undefined> {
    const position = this.#positions.get(path) ?? -1;
    while (this.#position < position) await this.#next();
    while (this.#position === position) {
      const message = await this.#next();
      if (message.is === "scanning") await onScanned(message.offset);
      if (message.is !== "scan") continue;
      const scan = { ...message.scan, values: new HiddenValues(message.values) };
      return { stamp: message.stamp, scan, batches: this.#batches(path) };
    }
    return undefined;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#thread?.terminate();
  }

  async *#batches(path: string): AsyncGenerator<Batch> {
    const { client, reasoning } = this.work;
    let cursor: Cursor | undefined;
    let message = await this.#next();
    for (; message.is === "batch"; message = await this.#next()) {
      cursor = message.batch.cursor;
      yield message.batch;
    }
    if (message.is === "end" && !message.isComplete) yield* (await readerOf(client)).read(path, { cursor, reasoning });
  }

  async #next(): Promise<Message> {
    const next = await this.#messages?.next().catch(() => undefined);
    const message: Message = next?.value?.[0] ?? { is: "end", isComplete: false };
    if (message.is === "end") this.#position++;
    if (message.is === "batch") this.#release(message.bytes);
    return message;
  }

  #release(bytes: number): void {
    Atomics.sub(this.#bytesAhead, 0, bytes);
    Atomics.notify(this.#bytesAhead, 0);
    this.#uncollected += bytes;
    if (this.#uncollected < COLLECT_EVERY_BYTES) return;
    this.#uncollected = 0;
    Bun.gc(true);
  }
}
