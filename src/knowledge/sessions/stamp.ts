import { statTranscript } from "../../agents/history.ts";
import { VERSION } from "../../base/self.ts";

/** Identifies a transcript's state. For an unknown format it includes our version, so that each new one tries again. */
export function stampOf(client: string, path: string, isUnknownFormat: boolean): string {
  const { size, mtimeMs } = statTranscript(client, path);
  return `${size} ${mtimeMs}${isUnknownFormat ? ` ${VERSION}` : ""}`;
}
