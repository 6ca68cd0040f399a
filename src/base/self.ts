import { version } from "../../package.json";

export const VERSION: string = version;

// Read at the start: on Linux, a first read after an upgrade gives the path with " (deleted)" added.
const { execPath } = process;

/** The module that a thread of this program starts from. */
export const ENTRY_POINT: string = Bun.isStandaloneExecutable ? Bun.main : `${import.meta.dir}/../app/main.ts`;

/** The argument list that starts this program again, from the executable or from source. */
export function selfCommand(): string[] {
  return Bun.isStandaloneExecutable ? [execPath] : [execPath, ENTRY_POINT];
}
