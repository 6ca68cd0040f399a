import { withoutFenced } from "../../base/fence.ts";
import { MAX_LABEL_CHARS } from "../../base/limits.ts";
import { redactSecrets } from "../../base/redact/secrets.ts";
import { clip } from "../../base/text.ts";
import { type Chunk, chunkFile } from "./chunks.ts";
import { parseSource } from "./parse/parse-source.ts";
import type { ParsedSource } from "./parse/types.ts";

export interface Source {
  path: string;
  text: string;
}

/** All that the index keeps of one file. */
export interface FileAnalysis extends ParsedSource {
  lines: number;
  chunks: Chunk[];
}

const REDACTION = /(\[redacted [\w-]+\])/;
/** A very long line is cut into parts of this length, to stay well within the size limit of an entry. */
const LONGEST_CHUNK = 8000;
const PARTS = new RegExp(`.{1,${LONGEST_CHUNK}}`, "gsu");

export async function analyseFile({ path, text: given }: Source): Promise<FileAnalysis> {
  // Redact before parsing and chunking: a key may span chunks, and a symbol's signature may hold a secret.
  const text = redactKeepingLines(given);
  const { symbols, imports, hasErrors } = await parseOrGiveUp(path, text);
  const chunks = chunkFile(path, text, symbols).flatMap((chunk) => {
    const kept = withoutFenced(chunk.text);
    const parts = kept.length > LONGEST_CHUNK ? (kept.match(PARTS) ?? []) : [kept];
    const title = clip(chunk.title, MAX_LABEL_CHARS);
    return parts.filter((part) => part.trim()).map((part) => ({ ...chunk, title, text: part }));
  });
  return { symbols, imports, hasErrors, chunks, lines: chunks.at(-1)?.endLine ?? 0 };
}

/** If the parser crashes, the file has no symbols, but its text is still indexed. */
async function parseOrGiveUp(path: string, text: string): Promise<ParsedSource> {
  try {
    return (await parseSource(path, text)) ?? { symbols: [], imports: [], hasErrors: false };
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) {
      return { symbols: [], imports: [], hasErrors: true };
    }
    throw error;
  }
}

/** Redacts secrets, and puts back the line ends of those that spanned lines, so that line numbers stay correct. */
export function redactKeepingLines(original: string): string {
  const { text, found } = redactSecrets(original);
  if (found.length === 0) return original;
  const pieces = text.split(REDACTION);
  let read = 0;
  const padded = pieces.map((piece, index) => {
    if (index % 2) return piece;
    const start = index === pieces.length - 1 ? original.length - piece.length : original.indexOf(piece, read);
    const lineEnds = original.slice(read, Math.max(start, read)).replace(/[^\n]+/g, "");
    read = Math.max(start + piece.length, read);
    return lineEnds + piece;
  });
  return padded.join("");
}
