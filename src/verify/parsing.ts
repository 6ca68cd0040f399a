import { contentHash } from "../base/ids.ts";
import type { Settings } from "../base/settings.ts";
import { MAX_FILE_BYTES } from "../code/file-rules.ts";
import { hashPlainText } from "../code/parse/canonical.ts";
import { languageOf } from "../code/parse/languages.ts";
import type { HashedSymbol } from "../code/parse/types.ts";
import { askRunningWorker, askWorker, WorkerUnavailable } from "../ipc/client.ts";
import type { Store } from "../store/store.ts";
import type { Tree } from "./tree.ts";

const WORKER_WAIT_MS = 3000;
const MOST_KEPT_OUTLINES = 100;
/** Up to this size every symbol is hashed at once, so that one parse serves all the notes on a file. */
const WHOLE_OUTLINE_BYTES = 64 << 10;

/** A symbol, with its overloads folded into it. */
export interface Definition {
  symbol: string;
  form: string;
  /** It only announces what is defined elsewhere. */
  isPrototype: boolean;
}

export interface Outline {
  definitions: Definition[];
  /** Of the whole file, if that was asked for. */
  form?: string;
  /** What is missing or differs may then be the parser's fault. */
  hasErrors: boolean;
}

export interface ParseRequest {
  path: string;
  text: string;
  wanted: "file" | "symbols" | { name: string };
}

export type Parser = (request: ParseRequest) => Promise<Outline>;

export async function parseHere({ path, text, wanted }: ParseRequest): Promise<Outline> {
  const { hashFile, hashSymbols } = await import("../code/parse/parse-source.ts");
  if (wanted === "file") {
    const { hash, hasErrors } = await hashFile(path, text);
    return { definitions: [], form: hash, hasErrors };
  }
  const parsed = await hashSymbols(path, text, ({ name }) => wanted === "symbols" || name === wanted.name);
  const overloads = Map.groupBy(parsed?.symbols ?? [], ({ qualifiedName }) => qualifiedName);
  return { definitions: [...overloads].map(folded), hasErrors: parsed?.hasErrors ?? true };
}

function folded([symbol, all]: [string, HashedSymbol[]]): Definition {
  const bodies = all.filter(({ kind }) => kind !== "prototype");
  const hashes = (bodies.length > 0 ? bodies : all).map(({ bodyHash }) => bodyHash);
  return { symbol, form: hashPlainText(hashes.sort().join()), isPrototype: bodies.length === 0 };
}

/**
 * Tree-sitter's memory never shrinks, and a server lives for days, so the worker parses: it leaves when idle.
 * Where no worker can run, as in a sandbox, this process does.
 */
export function parserFor(store: Store, settings: Settings): Parser {
  let hasWorker = true;
  return async (request) => {
    if (!hasWorker) return parseHere(request);
    const asked = store.writable
      ? askWorker<Outline>(settings, "parse", request, WORKER_WAIT_MS)
      : askRunningWorker<Outline>(settings.home, "parse", request, WORKER_WAIT_MS);
    const outline = await asked.catch((error: unknown) => {
      if (!(error instanceof WorkerUnavailable)) throw error;
    });
    hasWorker = Boolean(outline);
    return outline || parseHere(request);
  };
}

const keptOutlines = new Map<string, Outline>();

async function outlineOf(parse: Parser, path: string, bytes: Buffer, wanted: ParseRequest["wanted"]): Promise<Outline> {
  if (bytes.length > MAX_FILE_BYTES) return { definitions: [], hasErrors: true };
  const key = JSON.stringify([path, contentHash(bytes), wanted]);
  const kept = keptOutlines.get(key);
  if (kept) return kept;
  const outline = await parse({ path, text: bytes.toString(), wanted });
  if (keptOutlines.size >= MOST_KEPT_OUTLINES) keptOutlines.clear();
  return keptOutlines.getOrInsert(key, outline);
}

/** The file's definitions whose own name, without its owners, is `name`. */
export async function definitionsIn(tree: Tree, parse: Parser, path: string, name: string): Promise<Outline> {
  const bytes = await tree.read(path);
  if (!bytes?.includes(name)) return { definitions: [], hasErrors: !bytes && tree.has(path) };
  const outline = await outlineOf(parse, path, bytes, bytes.length <= WHOLE_OUTLINE_BYTES ? "symbols" : { name });
  return { ...outline, definitions: outline.definitions.filter(({ symbol }) => `.${symbol}`.endsWith(`.${name}`)) };
}

/** A hash of the whole file that survives reformatting. */
export async function formOf(parse: Parser, path: string, bytes: Buffer): Promise<string | undefined> {
  if (languageOf(path)) return (await outlineOf(parse, path, bytes, "file")).form;
  // Latin-1 keeps every byte of a binary file apart.
  return bytes.length > MAX_FILE_BYTES ? undefined : hashPlainText(bytes.toString("latin1"));
}
