import { version } from "../../package.json";

export const VERSION: string = version;

/** The argument list that starts this program again, from the executable or from source. */
export function selfCommand(): string[] {
  return Bun.isStandaloneExecutable ? [process.execPath] : [process.execPath, `${import.meta.dir}/../main.ts`];
}
