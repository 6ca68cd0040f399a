import { statSync } from "node:fs";
import { VERSION } from "../../base/self.ts";

/** Identifies a transcript's state. For an unknown format it includes our version, so that each new one tries again. */
export function stampOf(path: string, isUnknownFormat: boolean): string {
  const { size, mtimeMs } = statSync(path);
  return `${size} ${mtimeMs}${isUnknownFormat ? ` ${VERSION}` : ""}`;
}
