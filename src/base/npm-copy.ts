// No path in an npm package lasts: npx's cache is cleared, and others name the version of Node or of the package.
// So agents and git hooks are given a copy of the executable, which also spares them Node's start.
import { constants, copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { codeOf, UserError } from "./errors.ts";
import { IS_IN_NPM_PACKAGE, selfCommand, VERSION } from "./self.ts";

/** No variable but HOME moves it, since every shell and every agent must find the same copy. */
export const NPM_COPY: string = join(homedir(), ".local/share/moorline/npm/moorline");

/** The package's manifest is copied too, and says which version the copy is. */
const MANIFEST = "package.json";

/** The argument list to write into another program's config. Call `keepNpmCopy` before writing it. */
export function lastingCommand(): string[] {
  return IS_IN_NPM_PACKAGE ? [NPM_COPY] : selfCommand();
}

/** Makes the copy this version, if this executable lies in an npm package. */
export function keepNpmCopy(): void {
  if (!IS_IN_NPM_PACKAGE || copiedVersion() === VERSION) return;
  const folder = dirname(NPM_COPY);
  const draft = join(folder, `.moorline.${process.pid}`);
  try {
    mkdirSync(folder, { recursive: true });
    for (const name of ["moorline", MANIFEST]) {
      copyFileSync(join(dirname(process.execPath), name), draft, constants.COPYFILE_FICLONE);
      // Renaming leaves running servers and hooks undisturbed.
      renameSync(draft, join(folder, name));
    }
  } catch (cause) {
    if (existsSync(draft)) rmSync(draft);
    const advice = "Make room there, or make the folder writable, and try again.";
    throw new UserError(`Could not copy Moorline to ${folder} for your agents (${codeOf(cause)}). ${advice}`, {
      cause,
    });
  }
}

/** Whether agents run an older version, which would refuse the store once this one has migrated it. */
export function isNpmCopyOlder(): boolean {
  const version = copiedVersion();
  return version !== undefined && Bun.semver.order(version, VERSION) < 0;
}

function copiedVersion(): string | undefined {
  const manifest = join(dirname(NPM_COPY), MANIFEST);
  if (!existsSync(NPM_COPY) || !existsSync(manifest)) return undefined;
  return /"version": *"(\d+\.\d+\.\d+[^"]*)"/.exec(readFileSync(manifest, "utf8"))?.[1];
}
