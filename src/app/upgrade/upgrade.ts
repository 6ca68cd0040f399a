import { accessSync, constants, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readBody } from "../../base/body.ts";
import { codeOf, messageOf, UserError } from "../../base/errors.ts";
import { proxyOptionFor } from "../../base/proxy.ts";
import { archiveOf, folderOf, isSafeAddress, SUMS_FILE, TARGETS, VERSION_FILE } from "./layout.ts";

const TARGET = `${process.platform}-${process.arch}`;
const MAX_BYTES = { text: 64 * 1024, archive: 512 * 1024 * 1024 };
const START_TIMEOUT_MS = 60_000;

type Progress = (bytes: number) => void;

export async function releasedVersion(address: string): Promise<string> {
  const version = (await download(address, VERSION_FILE, MAX_BYTES.text)).toString().trim();
  if (/^\d+\.\d+\.\d+(-[\w.-]+)?$/.test(version)) return version;
  throw new UserError(`The ${VERSION_FILE} file there holds no version. Check the release's address.`);
}

/** Replaces the file at `path` atomically, once the download matches its checksum and its executable has run here. */
export async function installRelease(
  address: string,
  version: string,
  path: string,
  progress: Progress,
): Promise<void> {
  if (!TARGETS.includes(TARGET)) throw new UserError(`There is no release for ${TARGET}. Build a clone instead.`);
  const folder = dirname(path);
  writing(folder, () => accessSync(folder, constants.W_OK));
  const executable = await fetchExecutable(address, progress);
  const draft = join(folder, `.moorline.${process.pid}`);
  try {
    writing(folder, () => writeFileSync(draft, executable, { mode: 0o755, flush: true }));
    if (versionOf(draft) !== version) {
      throw new UserError(`The release's executable does not run here as version ${version}. Nothing was changed.`);
    }
    writing(folder, () => renameSync(draft, path));
  } finally {
    rmSync(draft, { force: true });
  }
}

async function fetchExecutable(address: string, progress: Progress): Promise<Uint8Array> {
  const name = archiveOf(TARGET);
  const member = `${folderOf(TARGET)}/moorline`;
  const sums = (await download(address, SUMS_FILE, MAX_BYTES.text)).toString().split(/\r?\n/);
  const archive = await download(address, name, MAX_BYTES.archive, progress);
  if (!sums.includes(`${Bun.SHA256.hash(archive, "hex")}  ${name}`)) {
    throw new UserError(`${name} does not match its SHA-256 sum. Nothing was changed; try again.`);
  }
  const file = (await new Bun.Archive(archive).files(member)).get(member);
  if (!file) throw new UserError(`${name} has no ${member}. Check the release's address.`);
  return file.bytes();
}

async function download(address: string, name: string, maxBytes: number, progress?: Progress): Promise<Buffer> {
  if (!isSafeAddress(address)) {
    throw new UserError("A release's address must be https, a file:// folder or on this machine.");
  }
  try {
    const response = await fetch(`${address.replace(/\/+$/, "")}/${name}`, proxyOptionFor(address));
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    if (response.redirected && !isSafeAddress(response.url)) throw new Error("it was redirected away from https");
    const bytes = await readBody(response, maxBytes, progress);
    if (bytes.length > maxBytes) throw new Error("it is too large");
    return bytes;
  } catch (cause) {
    const advice = "Nothing was changed. Check the network and the release's address, and try again.";
    throw new UserError(`Could not download ${name} (${messageOf(cause)}). ${advice}`, { cause });
  }
}

function versionOf(executable: string): string | undefined {
  try {
    const { success, stdout } = Bun.spawnSync([executable, "--version"], { timeout: START_TIMEOUT_MS });
    return success ? stdout.toString().trim() : undefined;
  } catch {
    // The system could not even start it.
    return undefined;
  }
}

function writing(folder: string, work: () => void): void {
  try {
    work();
  } catch (cause) {
    throw new UserError(`${folder} cannot be written (${codeOf(cause)}). Nothing was changed; correct that first.`, {
      cause,
    });
  }
}
