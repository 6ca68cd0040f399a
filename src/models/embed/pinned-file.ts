import { mkdir, open, readdir, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";

export interface Pin {
  sha256: string;
  bytes: number;
}

/** The content on offer is not the pinned one. The message says how it differs. */
class PinMismatch extends Error {}

const PARTIAL_SUFFIX = ".partial";
const ABANDONED_AFTER_MS = 60 * 60 * 1000;
const READ_BYTES = 256 * 1024;

/** Reuses one buffer, so that checking a large file leaves no garbage in the worker's memory. */
export async function matchesPin(path: string, pin: Pin): Promise<boolean> {
  const content = Bun.file(path);
  if (!(await content.exists()) || content.size !== pin.bytes) return false;
  await using file = await open(path);
  const hasher = new Bun.CryptoHasher("sha256");
  const buffer = new Uint8Array(READ_BYTES);
  for (;;) {
    const { bytesRead } = await file.read(buffer, 0, buffer.length, null);
    if (bytesRead === 0) return hasher.digest("hex") === pin.sha256;
    hasher.update(buffer.subarray(0, bytesRead));
  }
}

/** Puts `chunks` at `path` in one step, and only if they match the pin. Any number of writers may race. */
export async function writePinned(
  path: string,
  pin: Pin,
  chunks: AsyncIterable<Uint8Array> | Uint8Array[],
  onProgress?: (bytes: number) => void,
): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await removeAbandoned(dirname(path));
  const partial = `${path}.${crypto.randomUUID()}${PARTIAL_SUFFIX}`;
  try {
    await using file = await open(partial, "wx", 0o600);
    const hasher = new Bun.CryptoHasher("sha256");
    let bytes = 0;
    for await (const chunk of chunks) {
      bytes += chunk.length;
      if (bytes > pin.bytes) throw new PinMismatch(`it is larger than the expected ${pin.bytes} bytes`);
      hasher.update(chunk);
      await file.writeFile(chunk);
      onProgress?.(bytes);
    }
    if (bytes < pin.bytes) throw new PinMismatch(`it ended after ${bytes} of ${pin.bytes} bytes`);
    const sha256 = hasher.digest("hex");
    if (sha256 !== pin.sha256) throw new PinMismatch(`its SHA-256 is ${sha256}, not ${pin.sha256}`);
    await file.sync();
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

// A killed writer leaves its partial file behind. A recent one may belong to a writer that is still at work.
async function removeAbandoned(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    if (!name.endsWith(PARTIAL_SUFFIX)) continue;
    const found = await stat(join(folder, name)).catch(() => undefined);
    if (found && Date.now() - found.mtimeMs > ABANDONED_AFTER_MS) await rm(join(folder, name), { force: true });
  }
}
