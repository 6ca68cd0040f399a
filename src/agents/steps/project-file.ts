// Reads a history that lies in a project. It may have come with a clone, so nothing in it is trusted.
import { readFileSync, realpathSync, statSync } from "node:fs";
import { isWithin } from "../../base/paths.ts";

export interface ProjectFile {
  /** With plain line ends, and no byte order mark. */
  text: string;
  /** No time that the file states may be later than this. */
  changedAt: number;
}

/** Undefined for a link that leads out of the project, and for anything else that is not a file. */
export function readProjectFile(project: string, path: string): ProjectFile | undefined {
  const stats = statSync(path);
  if (!stats.isFile() || !isWithin(realpathSync(project), realpathSync(path))) return undefined;
  const text = readFileSync(path, "utf8").replace(/^\ufeff/, "");
  return { text: text.replace(/\r\n?/g, "\n"), changedAt: Math.floor(Math.min(stats.mtimeMs, Date.now())) };
}
