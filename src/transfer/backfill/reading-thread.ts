// The thread that scans and reads transcripts for `ReadAhead`. It never touches the store.
import { parentPort, workerData } from "node:worker_threads";
import { readerOf } from "../../agents/history.ts";
import type { Batch } from "../../agents/transcripts/types.ts";
import { type Scan, scanTranscript } from "../../knowledge/sessions/hidden/scan.ts";
import type { HiddenValue } from "../../knowledge/sessions/hidden/values.ts";
import { stampOf } from "../../knowledge/sessions/stamp.ts";

/** How many bytes of transcript may be read and not yet stored. It bounds the memory. */
const MAX_BYTES_AHEAD = 4 * 1024 * 1024;

export interface Assignment {
  client: string;
  paths: string[];
  reasoning: boolean;
  /** Shared by both threads. Its one number counts the bytes whose batches were sent and not yet taken. */
  bytesAhead: Int32Array;
}

/** What is sent for each path, in this order. After a failure, `end` comes at once. */
export type Message =
  | { is: "scanning"; offset: number }
  | { is: "scan"; stamp: string; scan: Omit<Scan, "values">; values: HiddenValue[] }
  | { is: "batch"; batch: Batch; bytes: number }
  | { is: "end"; isComplete: boolean };

export async function readAssigned(): Promise<void> {
  const assignment: Assignment = workerData;
  for (const path of assignment.paths) {
    const isComplete = await sendTranscript(path, assignment).then(
      () => true,
      () => false,
    );
    send({ is: "end", isComplete });
  }
}

async function sendTranscript(path: string, { client, reasoning, bytesAhead }: Assignment): Promise<void> {
  const stamp = stampOf(client, path, false);
  const { values, ...scan } = await scanTranscript(client, path, undefined, (offset) =>
    send({ is: "scanning", offset }),
  );
  send({ is: "scan", stamp, scan, values: [...values] });
  let offset = 0;
  for await (const batch of (await readerOf(client)).read(path, { reasoning })) {
    // In a document or a database an offset counts steps, so there only the archive's rows tell the size.
    const archived = batch.archive.reduce((sum, { json }) => sum + json.length, 0);
    const bytes = Math.min(Math.max(batch.cursor.offset - offset, archived), MAX_BYTES_AHEAD);
    offset = batch.cursor.offset;
    Atomics.add(bytesAhead, 0, bytes);
    send({ is: "batch", batch, bytes });
    for (let ahead = Atomics.load(bytesAhead, 0); ahead > MAX_BYTES_AHEAD; ahead = Atomics.load(bytesAhead, 0)) {
      Atomics.wait(bytesAhead, 0, ahead);
    }
  }
}

function send(message: Message): void {
  parentPort?.postMessage(message);
}
