// conda-forge's build of SQLite 3.39, the version that macOS 13 has.
import { existsSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { $ } from "bun";
import { writePinned } from "../../../src/models/embed/pinned-file.ts";

const OLD_VERSION = "3.39.4";
const ARCHIVE = `https://conda.anaconda.org/conda-forge/linux-64/libsqlite-${OLD_VERSION}-h753d276_0.tar.bz2`;
const PIN = { sha256: "919396aa0e5d0df8d8082db554d850639aa363aff13f4feabf2ee642f823b6d4", bytes: 821_853 };
const MEMBER = "lib/libsqlite3.so.0.8.6";

export const OLD_LIBRARY = join(import.meta.dir, `../../../.cache/sqlite-${OLD_VERSION}/libsqlite3.so`);
export const canRunOldSqlite = process.platform === "linux" && process.arch === "x64" && Boolean(Bun.which("bzip2"));

export async function installOldSqlite() {
  if (existsSync(OLD_LIBRARY)) return;
  const response = await fetch(ARCHIVE);
  if (!response.ok) throw new Error(`${ARCHIVE} answered ${response.status}.`);
  const archive = join(dirname(OLD_LIBRARY), "archive.tar.bz2");
  await writePinned(archive, PIN, response.body);
  const folder = mkdtempSync(`${archive}-`);
  await $`tar -xjf ${archive} -C ${folder} ${MEMBER}`;
  renameSync(join(folder, MEMBER), OLD_LIBRARY);
  rmSync(folder, { recursive: true });
}
