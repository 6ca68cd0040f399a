import { type FileHandle, open, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { configure, type FileEntry, Reader, ZipReader } from "@zip.js/zip.js/lib/zip-core-native.js";
import { messageOf, UserError } from "../../../base/errors.ts";
import { randomId } from "../../../base/ids.ts";

// Chunks are small, because one can unpack to a thousand times its size.
configure({ useWebWorkers: false, chunkSize: 16 * 1024 });

const MAX_NESTING = 2;

export interface PackedFile {
  name: string;
  /** Must be read before the next file is asked for. */
  stream(): AsyncIterable<Uint8Array>;
}

/** How much may still be unpacked. The library refuses an entry that outgrows its declared size. */
export class UnpackLimit {
  #spent = 0;

  constructor(private readonly maxBytes: number) {}

  spend(name: string, bytes: number): void {
    this.#spent += bytes;
    if (this.#spent <= this.maxBytes) return;
    throw new UserError(
      `${name} unpacks to more than the limit of ${this.maxBytes / 2 ** 20} MB. ` +
        "If you trust it, unpack it yourself or raise import_unpacked_mb in config.toml.",
    );
  }
}

export interface ZipOptions {
  /** Which files to read, by their path as if unpacked into a folder named for the archive. A zip among them is opened in turn. */
  wanted: RegExp;
  limit: UnpackLimit;
}

export async function* zippedFiles(path: string, name: string, options: ZipOptions): AsyncGenerator<PackedFile> {
  await using file = await open(path);
  yield* filesIn(file, name, options, 0);
}

async function* filesIn(
  file: FileHandle,
  name: string,
  options: ZipOptions,
  depth: number,
): AsyncGenerator<PackedFile> {
  const zip = new ZipReader(new FileReader(file, (await file.stat()).size), { checkSignature: true });
  const entries = (await zip.getEntries().catch((cause) => refuse(name, cause)))
    .filter(
      (entry): entry is FileEntry =>
        !entry.directory && options.wanted.test(`/${name.replace(/\.zip$/, "")}/${entry.filename}`),
    )
    .filter(({ filename }) => !filename.includes("__MACOSX/") && (depth < MAX_NESTING || !filename.endsWith(".zip")))
    .sort((a, b) => (a.filename < b.filename ? -1 : 1));
  for (const entry of entries) options.limit.spend(name, entry.uncompressedSize);
  for (const entry of entries) {
    const inner = `${name}/${entry.filename}`;
    if (!inner.endsWith(".zip")) {
      yield { name: inner, stream: () => unpacked(entry, inner) };
      continue;
    }
    await using copy = await unlinkedTempFile();
    for await (const chunk of unpacked(entry, inner)) await copy.writeFile(chunk);
    yield* filesIn(copy, inner, options, depth + 1);
  }
}

async function* unpacked(entry: FileEntry, name: string): AsyncGenerator<Uint8Array> {
  let fail = (_: unknown): void => {};
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start(controller) {
      fail = (error) => controller.error(error);
    },
  });
  entry.getData(writable).catch(fail);
  try {
    yield* readable;
  } catch (cause) {
    refuse(name, cause);
  }
}

/**
 * A temporary file for a nested zip, which needs random access. It is unlinked at once, so a crash leaves nothing
 * behind.
 */
async function unlinkedTempFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `moorline-${randomId()}`);
  const file = await open(path, "wx+", 0o600);
  await unlink(path);
  return file;
}

function refuse(name: string, cause: unknown): never {
  throw new UserError(`${name} cannot be unpacked (${messageOf(cause)}). Download it again.`, { cause });
}

class FileReader extends Reader<FileHandle> {
  constructor(
    private readonly file: FileHandle,
    size: number,
  ) {
    super(file);
    this.size = size;
  }

  override async readUint8Array(position: number, length: number): Promise<Uint8Array> {
    const bytes = new Uint8Array(Math.max(0, Math.min(length, this.size - position)));
    return bytes.subarray(0, (await this.file.read(bytes, 0, bytes.length, position)).bytesRead);
  }
}
