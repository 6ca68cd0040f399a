// SpecStory copies each conversation of another agent into a Markdown file in the project.
import { basename, dirname } from "node:path";
import { outlineOf } from "../steps/numbered.ts";
import { type ProjectFile, readProjectFile } from "../steps/project-file.ts";
import { digest } from "../transcripts/json.ts";

/** Such as `_**User (2026-03-02 10:00:00Z)**_` or `_**Agent - sidechain (MODEL)**_`. */
export const SPEAKER = /^_\*\*(User|Assistant|Agent)( - sidechain)?(?: \((.*)\))?\*\*_ *$/m;
const SESSION = /^<!-- .{1,60}? Session (\S+) \(/m;
const HEAD_CHARS = 2000;

export interface Story extends ProjectFile {
  /** Never the id that the file states, or it could add to a conversation of the user's own. */
  id: string;
  project: string;
  /** The id of the conversation that it is a copy of, if it says. */
  original?: string;
}

/** Undefined for a file that holds no conversation. */
export function storyIn(file: string): Story | undefined {
  const project = dirname(dirname(dirname(file)));
  const read = readProjectFile(project, file);
  const first = read && SPEAKER.exec(read.text);
  if (!read || !first) return undefined;
  const original = SESSION.exec(read.text.slice(0, Math.min(first.index, HEAD_CHARS)))?.[1];
  const opening = /\S.*/.exec(read.text.slice(first.index + first[0].length))?.[0].trim() ?? "";
  // The file is renamed when its conversation gets a title, so only the time in its name counts.
  const began = /^[\d_Z-]{16,}/.exec(basename(file))?.[0] ?? basename(file);
  return { ...read, id: digest(original ?? began, outlineOf(opening)), project, original };
}
