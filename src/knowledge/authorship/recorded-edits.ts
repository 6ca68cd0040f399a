// Finds the edits to a file in the archives of a project's conversations.
import { existsSync } from "node:fs";
import { basename, isAbsolute, join, normalize, relative, resolve } from "node:path";
import { agentNamed } from "../../agents/registry.ts";
import { type Edit, editsIn, pathIn } from "../../agents/transcripts/edits.ts";
import { parseRecord } from "../../agents/transcripts/json.ts";
import type { TranscriptReader } from "../../agents/transcripts/reader.ts";
import { physicalPath } from "../../base/paths.ts";
import type { Store } from "../../store/db/store.ts";
import { type Entry, type EntryRow, fromRow } from "../../store/entries/entry.ts";
import { shelvesIn } from "../../store/indexes/shelves.ts";
import { type Checkout, locateCheckout, placePathOf } from "../../store/projects/checkout.ts";
import { archivedRows, type KeptRow } from "../sessions/archive.ts";
import { type ConversationRow, conversationById } from "../sessions/conversations.ts";
import { exchangeOf } from "../sessions/exchanges.ts";
import { TRACE_CHARS, TRACE_SPEAKER } from "../sessions/trace.ts";

export interface RecordedEdit extends Omit<Edit, "lines"> {
  /** Nothing if the transcript does not show what was written. */
  lines?: Edit["lines"];
  at: number;
  /** A message of the exchange that made the edit. */
  entry: Entry;
  /** The `seq` of that exchange's first message. */
  exchange: number;
  /** The id of the last message before it, which often says what it is for. */
  announcedIn?: string;
  /** No earlier call is known to have read or changed the file. */
  isFirstSight: boolean;
}

export interface FileOfProject {
  project: number;
  checkout: Checkout;
  /** From the checkout's root: the file's path, and any that its lines had before. */
  paths: string[];
  /** Look instead at the files of the same name that are gone. A squashed history does not tell of a move. */
  wasMoved?: true;
}

/** The edits that took effect, oldest first. Those of a forgotten exchange are left out. */
export async function recordedEdits(store: Store, file: FileOfProject): Promise<RecordedEdit[]> {
  const names = file.paths.map((path) => basename(path));
  const edits: RecordedEdit[] = [];
  // A trace that is full may have had no room for the file's name.
  const traces = tracesWith(store, file.project, names, TRACE_CHARS.important);
  for (const [id, own] of Map.groupBy(traces, ({ session }) => session ?? "")) {
    const conversation = conversationById(store, id);
    const shown = conversation ? await editsOf(store, conversation, file) : [];
    const named = own.flatMap((trace) => editNamedIn(store, trace, conversation?.root ?? file.checkout.root, file));
    edits.push(...shown, ...named.filter(({ exchange }) => shown.every((edit) => edit.exchange !== exchange)));
  }
  return edits
    .sort((a, b) => a.at - b.at)
    .map((edit, index) => ({ ...edit, isFirstSight: edit.isFirstSight && index === 0 }));
}

/** The project's traces that hold one of the texts or have at least `chars` characters, oldest first. */
export function tracesWith(store: Store, project: number, texts: string[], chars: number | null = null): Entry[] {
  const shelves = shelvesIn(store, { projects: [project], groups: ["sessions"] }).map(({ seq }) => seq);
  const sql = `SELECT * FROM entries WHERE shelf IN (SELECT value FROM json_each(?)) AND speaker = '${TRACE_SPEAKER}'
               AND (length(text) >= ? OR EXISTS (SELECT 1 FROM json_each(?) WHERE instr(text, value))) ORDER BY created_at`;
  return store.all<EntryRow>(sql, JSON.stringify(shelves), chars, JSON.stringify(texts)).map(fromRow);
}

async function editsOf(store: Store, conversation: ConversationRow, file: FileOfProject): Promise<RecordedEdit[]> {
  const reader = await agentNamed(conversation.client)?.history?.loadReader();
  if (!reader) return [];
  const rows = archivedRows(store, conversation.id).toArray();
  const names = file.paths.map((path) => JSON.stringify(basename(path)).slice(1, -1));
  const isThisFile = (path: string | undefined): boolean =>
    path !== undefined && namesFile(path, conversation.root, file);
  const found: RecordedEdit[] = [];
  let isFirstSight = true;
  for (const [index, row] of rows.entries()) {
    const parsed = names.some((name) => row.json.includes(name)) && parseRecord(row.json);
    for (const { id, input = {} } of parsed ? reader.archive.toolUsesOf(parsed) : []) {
      const edits = editsIn(input).filter(({ path }) => isThisFile(path));
      const entry = edits.length > 0 && activeEntry(store, row.owners[0]);
      const at = entry && (await timeOfSuccess(reader, rows, index, id, isThisFile));
      if (entry && at) {
        const where = { at, entry, exchange: startOf(store, entry), announcedIn: lastSpoken(store, rows, index) };
        found.push(...edits.map((edit) => ({ ...edit, ...where, isFirstSight })));
      }
      if (at || (edits.length === 0 && isThisFile(pathIn(input)))) isFirstSight = false;
    }
  }
  return found;
}

/**
 * Nothing if the call in that row failed or was refused. Only the agent's reader can tell, so it is given the
 * transcript's first row, the call and its result.
 */
async function timeOfSuccess(
  reader: TranscriptReader,
  rows: KeptRow[],
  index: number,
  id: string | undefined,
  isThisFile: (path: string) => boolean,
): Promise<number | undefined> {
  const result = id ? rows.findIndex(({ json }, later) => later > index && json.includes(JSON.stringify(id))) : index;
  const chosen = [...new Set([0, index, result])].flatMap((each) => rows[each]?.json ?? []);
  const { events } = await reader.readArchive(chosen);
  // A command can write a file and then fail at its next step.
  return events.find(
    (event) => event.kind === "command" || (event.kind === "edit" && !event.failed && isThisFile(event.path)),
  )?.at;
}

/** Some transcripts say which file was edited, and not how. */
function editNamedIn(store: Store, entry: Entry, root: string, file: FileOfProject): RecordedEdit[] {
  const edited = Array.from(entry.text.matchAll(/^edited (.+)$/gm), ([, path = ""]) => path);
  const path = edited.find((path) => namesFile(path, root, file));
  if (!path) return [];
  return [{ path, isWhole: false, at: entry.created_at, entry, exchange: startOf(store, entry), isFirstSight: false }];
}

export function startOf(store: Store, entry: Entry): number {
  return exchangeOf(store, entry).messages[0]?.seq ?? entry.seq;
}

function activeEntry(store: Store, id: string | undefined): Entry | undefined {
  const row = store.get<EntryRow>("SELECT * FROM entries WHERE id = ? AND state = 'active'", id ?? "");
  return row && fromRow(row);
}

function lastSpoken(store: Store, rows: KeptRow[], index: number): string | undefined {
  const isSpoken = ({ owners }: KeptRow): unknown =>
    store.value(`SELECT 1 FROM entries WHERE id = ? AND speaker != '${TRACE_SPEAKER}'`, owners[0] ?? "");
  return rows.slice(0, index + 1).findLast(isSpoken)?.owners[0];
}

/** The conversation may have worked in another worktree, or in one that is gone. */
function namesFile(given: string, root: string, { checkout, paths, wasMoved }: FileOfProject): boolean {
  const named = normalize(given);
  if (wasMoved) {
    const inside = relative(root, resolve(root, named));
    const isNamesake = paths.some((path) => basename(path) === basename(named));
    return isNamesake && !inside.startsWith("../") && !existsSync(join(checkout.root, inside));
  }
  // A relative path may start from a subfolder.
  if (!isAbsolute(named) && !existsSync(join(checkout.root, named))) {
    return paths.some((path) => `/${path}`.endsWith(`/${named}`));
  }
  const full = isAbsolute(named) ? named : join(root, named);
  return paths.some((path) => {
    if (!full.endsWith(`/${path}`)) return false;
    const folder = full.slice(0, -path.length - 1) || "/";
    if (folder === root || !existsSync(`${folder}/`)) return true;
    const other = locateCheckout(folder);
    return other.root === physicalPath(folder) && placePathOf(other) === placePathOf(checkout);
  });
}
