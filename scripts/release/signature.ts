// macOS on Arm kills a program whose code signature does not match it, and several versions of Bun wrote such ones.
import { readFileSync } from "node:fs";
import { $ } from "bun";
import { loadCommand } from "./mach-o.ts";

const LC_CODE_SIGNATURE = 0x1d;
const SUPER_BLOB = 0xfade0cc0;
const CODE_DIRECTORY = 0xfade0c02;
const SHA_256 = 2;
const HASH_BYTES = 32;
/** Offsets of the fields of a code directory. */
const FIELD = { hashesAt: 16, pages: 28, signedBytes: 32, hashType: 37, pageBits: 39 };

/**
 * Signs a finished macOS executable ad hoc, and gives what is wrong with its signature, if anything. Only a Mac has
 * `codesign`. Elsewhere the file keeps the signature that Bun gave it.
 */
export async function signAndCheck(path: string): Promise<string | undefined> {
  if (process.platform !== "darwin") return signatureFault(readFileSync(path));
  // If signing fails, Bun's own signature is still there and may be sound, so the check alone decides.
  await $`codesign --force --sign - ${path}`.nothrow();
  const check = await $`codesign --verify --strict ${path}`.nothrow().quiet();
  return check.exitCode === 0 ? undefined : check.stderr.toString().trim();
}

/** Compares every page of a Mach-O file with its hash in the signature, as the kernel does. */
export function signatureFault(file: Buffer): string | undefined {
  const command = loadCommand(file, LC_CODE_SIGNATURE);
  if (!command) return "it is not signed";
  const start = command.readUInt32LE(8);
  const end = start + command.readUInt32LE(12);
  if (end !== file.length) return "its signature does not end where the file does";
  const blob = file.subarray(start);
  if (blob.readUInt32BE(0) !== SUPER_BLOB || blob.readUInt32BE(4) > blob.length) return "its signature is cut short";

  const directory = Array.from({ length: blob.readUInt32BE(8) }, (_, index) =>
    blob.subarray(blob.readUInt32BE(16 + 8 * index)),
  ).find((part) => part.readUInt32BE(0) === CODE_DIRECTORY && part[FIELD.hashType] === SHA_256);
  if (!directory) return "its signature has no SHA-256 hashes";
  const pageBytes = 2 ** directory.readUInt8(FIELD.pageBits);
  const pages = Math.ceil(start / pageBytes);
  if (directory.readUInt32BE(FIELD.signedBytes) !== start || directory.readUInt32BE(FIELD.pages) !== pages) {
    return "its signature does not cover the whole file";
  }

  const hashes = directory.subarray(directory.readUInt32BE(FIELD.hashesAt));
  const signed = file.subarray(0, start);
  for (let page = 0; page < pages; page++) {
    // The last page is hashed as short as it is, without padding.
    const hash = Bun.SHA256.hash(signed.subarray(page * pageBytes, (page + 1) * pageBytes), "hex");
    const stated = hashes.toString("hex", page * HASH_BYTES, (page + 1) * HASH_BYTES);
    if (hash !== stated) return `page ${page + 1} of ${pages} does not match its hash`;
  }
  return undefined;
}
