import { existsSync } from "node:fs";
import { version } from "../../package.json";

export const VERSION: string = version;

// Read at the start: on Linux, a first read after an upgrade gives the path with " (deleted)" added.
const { execPath } = process;

/** The module that a thread of this program starts from. */
export const ENTRY_POINT: string = Bun.isStandaloneExecutable ? Bun.main : `${import.meta.dir}/../app/main.ts`;

/** Homebrew's prefix, if Homebrew installed this executable. */
export const HOMEBREW_PREFIX: string | undefined = /^(.*)\/Cellar\/moorline\/[^/]+\/bin\/moorline$/.exec(execPath)?.[1];

/** Whether this executable lies in its npm package, whichever program installed that. */
export const IS_IN_NPM_PACKAGE: boolean = /\/node_modules\/moorline-[^/]+\/moorline$/.test(execPath);

/** The argument list that starts this program again, from the executable or from source. */
export function selfCommand(): string[] {
  return Bun.isStandaloneExecutable ? [homebrewLink() ?? execPath] : [execPath, ENTRY_POINT];
}

/** Homebrew deletes a version's folder after an upgrade, and points this link at the new one. */
function homebrewLink(): string | undefined {
  if (HOMEBREW_PREFIX === undefined) return undefined;
  // If the Cellar is a link to another disk, only the variable that `brew shellenv` sets still names the prefix.
  return [HOMEBREW_PREFIX, process.env.HOMEBREW_PREFIX]
    .flatMap((prefix) => (prefix ? `${prefix}/opt/moorline/bin/moorline` : []))
    .find((link) => existsSync(link));
}
