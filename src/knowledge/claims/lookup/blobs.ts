// Git's blobs, read in bulk and remembered by id. Commits share most of theirs, so searching a second one costs little.
import type { Checkout } from "../../../store/projects/checkout.ts";
import { MAX_FILE_BYTES } from "../../code/file-rules.ts";
import { gitBytes, gitList } from "../git.ts";
import { MAX_READ_BYTES } from "../tree.ts";

const MOST = { keptBytes: 128 << 20, batchBytes: 32 << 20, idleMs: 20_000 };

const contents = new Map<string, Buffer | undefined>();
/** For each blob that was searched, a bit for the hash of each word in it. */
const wordFilters = new Map<string, Uint8Array>();
let keptBytes = 0;
let expiry: Timer | undefined;

/** Nothing for a blob that is too large, or that a partial clone lacks. */
export async function readBlobs(checkout: Checkout, ids: string[]): Promise<Map<string, Buffer | undefined>> {
  const found = new Map(ids.map((id) => [id, contents.get(id)]));
  const unread = [...found.keys()].filter((id) => !contents.has(id));
  for await (const [id, bytes] of fetchBlobs(checkout, unread, MAX_READ_BYTES)) found.set(id, bytes);
  return found;
}

/** The blobs that may hold each of the words, in any case. A few of them will not. */
export async function blobsWithWords(checkout: Checkout, ids: string[], words: string[]): Promise<Set<string>> {
  const unread = ids.filter((id) => !wordFilters.has(id));
  for await (const [id, bytes] of fetchBlobs(checkout, unread, MAX_FILE_BYTES)) wordFilters.set(id, filterOf(bytes));
  const hashes: number[] = [];
  forEachWord(Buffer.from(words.join(" ")), (hash) => hashes.push(hash));
  return new Set(
    ids.filter((id) => {
      const filter = wordFilters.getOrInsertComputed(id, () => new Uint8Array(1));
      return hashes.every((hash) => bitsOf(hash, filter).every((bit) => (filter[bit >> 3] ?? 0) & (1 << (bit & 7))));
    }),
  );
}

async function* fetchBlobs(checkout: Checkout, ids: string[], largest: number): AsyncGenerator<[string, Buffer]> {
  // A long-lived process gives the memory back.
  clearTimeout(expiry);
  expiry = setTimeout(() => {
    forgetContents();
    wordFilters.clear();
  }, MOST.idleMs).unref();
  if (ids.length === 0) return;
  const rows = await gitList(checkout, ["cat-file", "--batch-check", "--buffer"], `${[...new Set(ids)].join("\n")}\n`);
  let total = 0;
  const batches = Map.groupBy(
    (rows ?? []).map((row) => row.split(" ")).filter(([, type, size]) => type === "blob" && Number(size) <= largest),
    ([, , size]) => {
      total += Number(size);
      return Math.floor(total / MOST.batchBytes);
    },
  );
  for (const batch of batches.values()) {
    const output = await gitBytes(
      checkout,
      ["cat-file", "--batch", "--buffer"],
      batch.map(([id]) => `${id}\n`).join(""),
    );
    if (!output) continue;
    if (keptBytes + output.length > MOST.keptBytes) forgetContents();
    keptBytes += output.length;
    let at = 0;
    for (const [id = "", , size] of batch) {
      const start = output.indexOf("\n", at) + 1;
      const bytes = output.subarray(start, start + Number(size));
      at = start + bytes.length + 1;
      contents.set(id, bytes);
      yield [id, bytes];
    }
  }
}

function forgetContents(): void {
  contents.clear();
  keptBytes = 0;
}

function filterOf(bytes: Buffer): Uint8Array {
  const filter = new Uint8Array(64 + (bytes.length >> 4));
  const size = filter.length * 8;
  forEachWord(bytes, (hash) => {
    const first = hash % size;
    const second = (hash >>> 9) % size;
    filter[first >> 3] = (filter[first >> 3] ?? 0) | (1 << (first & 7));
    filter[second >> 3] = (filter[second >> 3] ?? 0) | (1 << (second & 7));
  });
  return filter;
}

function bitsOf(hash: number, { length }: Uint8Array): number[] {
  return [hash % (length * 8), (hash >>> 9) % (length * 8)];
}

/** Each byte of an ASCII word in lower case, and 0 for any other. */
const FOLDED = Uint8Array.from({ length: 256 }, (_, byte) => (/\w/.test(String.fromCharCode(byte)) ? byte | 32 : 0));

function forEachWord(bytes: Buffer, visit: (hash: number) => void): void {
  let hash = 0;
  for (let at = 0; at <= bytes.length; at++) {
    const folded = FOLDED[bytes[at] ?? 0];
    if (folded) hash = Math.imul(hash ^ folded, 0x01000193);
    else if (hash !== 0) {
      visit(hash >>> 1);
      hash = 0;
    }
  }
}
