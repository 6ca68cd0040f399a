import { version } from "../../package.json";

export const VERSION: string = version;

const isCompiled = Bun.main.startsWith("/$bunfs/");

/** The argument list that starts this program again, from the executable or from source. */
export function selfCommand(): string[] {
  return isCompiled ? [process.execPath] : [process.execPath, `${import.meta.dir}/../main.ts`];
}
