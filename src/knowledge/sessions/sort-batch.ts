// Decides what one batch of a transcript adds to the store. It reads the store and writes nothing.

import { wholeOf } from "../../agents/transcripts/pieces.ts";
import type { ArchiveRow, Batch, Occurrence, TranscriptEvent, Turn } from "../../agents/transcripts/types.ts";
import { derivedId } from "../../base/ids.ts";
import { inParts, partId } from "../../base/parts.ts";
import type { Store } from "../../store/db/store.ts";
import { type Draft, type Entry, type EntryRow, fromRow } from "../../store/entries/entry.ts";
import { hashOf } from "../../store/entries/rows.ts";
import { GLOBAL } from "../../store/projects/projects.ts";
import { type KeptRow, UNREAD } from "./archive.ts";
import { type ConversationRow, SCRIPTED_IMPORTANCE } from "./conversations.ts";
import { FailureTracker } from "./failures/tracker.ts";
import { type LedgerFacts, noteEvent, noteSaved, noteTurn } from "./ledger-facts.ts";
import { extendTrace, TRACE_SPEAKER } from "./trace.ts";
import type { Visits } from "./visits.ts";

/**
 * An entry's status in the store. `copied`: stored under another conversation, as a fork's first turns are. `refused`:
 * forgotten or purged.
 */
type EntryStatus = { is: "new" | "refused" } | { is: "stored" | "copied"; entry: Entry };

export interface Sorting {
  visits: Visits;
  /** Drafts the messages that the conversation has already, too. */
  isAnew?: boolean;
}

export class BatchSorter {
  /** New messages by id, in the conversation's order. */
  readonly drafts = new Map<string, Draft>();
  /** Traces and failures that were stored already, and have grown. */
  readonly grown = new Map<string, { before: Entry; after: Entry }>();
  readonly archive: KeptRow[] = [];
  /** The events that may be kept, each with the id of its trace. */
  readonly traced: [TranscriptEvent, string][] = [];
  /** The conversation that holds this one's first turns, if another does. */
  origin: string | null = null;
  readonly span = { first: Infinity, last: 0 };
  readonly #statuses = new Map<string, EntryStatus>();
  readonly #unwanted = new Set<string>();
  readonly #turnIds = new Map<string, string[]>();
  readonly #traceIds = new Map<string | undefined, string>();
  readonly #failures: FailureTracker;

  constructor(
    private readonly store: Store,
    private readonly conversation: ConversationRow,
    private readonly facts: LedgerFacts,
    private readonly sorting: Sorting,
  ) {
    this.#failures = new FailureTracker(store, conversation);
  }

  sort({ turns, events, archive, format }: Batch, isExcluded: (what: Occurrence) => boolean): void {
    for (const item of inOrder(turns, events)) {
      if (isExcluded(item)) continue;
      if ("role" in item) this.#takeTurn(item);
      else this.#takeEvent(item);
    }
    for (const change of this.#failures.grown()) this.grown.set(change.before.id, change);
    for (const row of archive) {
      if (isExcluded(row)) continue;
      if (format === "unknown") this.archive.push({ owners: [UNREAD], json: row.json });
      else if (!row.sourceId.startsWith("unknown:")) this.#takeRow(row);
    }
  }

  #takeTurn(turn: Turn): void {
    const id = derivedId(turn.sourceId);
    const parts = inParts(turn.text.toWellFormed().replaceAll("\0", "").replace(/\r\n?/g, "\n"));
    this.#turnIds.set(turn.sourceId, [id, ...parts.slice(1).map((_, index) => partId(id, index + 1))]);
    const status = this.#status(id);
    if (status.is === "new" && this.#isUnwanted(turn, id, parts[0] ?? "")) this.#unwanted.add(id);
    if (status.is === "refused" || this.#unwanted.has(id)) return;
    this.#cover(turn);
    const { parent } = this.conversation;
    if (!parent) noteTurn(this.facts, turn.role === "script" ? { ...turn, role: "user" } : turn, id);
    if (status.is === "copied") this.origin ??= status.entry.session;
    if (status.is !== "new") return;
    const speaker = parent && turn.role === "assistant" && !turn.delegated ? "subagent" : turn.role;
    const tags = turn.tag ? [turn.tag] : [];
    const importance = this.conversation.is_scripted ? SCRIPTED_IMPORTANCE : undefined;
    for (const [index, text] of parts.entries()) {
      const part = partId(id, index);
      const isWanted = text && this.#status(part).is === "new";
      if (isWanted) this.drafts.getOrInsert(part, { ...this.#draft(part, turn), speaker, text, tags, importance });
    }
  }

  /** Whether a message that is new by its id holds words that the store has, or was told to forget, under another. */
  #isUnwanted(turn: Turn, id: string, text: string): boolean {
    const whole = wholeOf(turn.sourceId);
    // Older versions kept a row's pieces as one message, or among the tool calls of a trace.
    const holders = whole === turn.sourceId ? [] : [derivedId(whole), this.#traceId(turn)];
    const isEdited = "SELECT 1 FROM entries CROSS JOIN revisions ON entry = seq WHERE entries.id = ?";
    if (holders.some((holder) => this.#status(holder).is === "refused")) return true;
    if (holders[0] && this.store.value(isEdited, holders[0])) return true;
    if (turn.role !== "plan") return false;
    const hash = hashOf({ kind: "message", speaker: turn.role, text });
    const sql = `SELECT 1 FROM entries INDEXED BY entries_by_hash WHERE hash = ?1 AND session = ?2 AND id != ?3
                 UNION ALL SELECT 1 FROM tombstones WHERE hash = ?1`;
    const isRepeat = (draft: Draft): boolean => draft.speaker === turn.role && draft.text === text && draft.id !== id;
    return this.drafts.values().some(isRepeat) || this.store.value(sql, hash, this.conversation.id, id) !== undefined;
  }

  #takeEvent(event: TranscriptEvent): void {
    const { root } = this.conversation;
    const id = this.#traceId(event);
    const status = this.#status(id);
    if (status.is === "refused") return;
    this.#cover(event);
    this.traced.push([event, id]);
    const saved = event.kind === "note" && this.#savedNote(event.text);
    if (saved) noteSaved(this.facts, saved, event.at);
    noteEvent(this.facts, event, id, root);
    if (status.is === "new") {
      const draft = this.drafts.get(id) ?? { ...this.#draft(id, event), speaker: TRACE_SPEAKER, importance: 1 };
      draft.text = extendTrace(draft.text, event, root);
      if (draft.text) this.drafts.set(id, draft);
    } else if (status.is === "stored") {
      const before = status.entry;
      const text = extendTrace(this.grown.get(id)?.after.text ?? before.text, event, root);
      if (text !== before.text) this.grown.set(id, { before, after: { ...before, text } });
    }
    if (status.is !== "copied") this.#takeFailure(event);
  }

  #takeFailure(event: TranscriptEvent): void {
    const failure = this.#failures.take(event);
    if (!failure) return;
    const id = derivedId("failure", event.sourceId);
    if (this.#status(id).is !== "new" || this.drafts.has(id)) return;
    this.drafts.set(id, this.#failures.follow(failure, this.#draft(id, event), event.at));
  }

  #takeRow(row: ArchiveRow): void {
    const turns = [row.sourceId, `${row.sourceId}:reasoning`].flatMap((source) => this.#turnIds.get(source) ?? []);
    const owners = turns.length > 0 ? turns : [this.#traceId(row)];
    const isOurs = owners.every((id) => ["new", "stored"].includes(this.#status(id).is) && !this.#unwanted.has(id));
    if (isOurs) this.archive.push({ owners, json: row.json });
  }

  #draft(id: string, { sourceId: source, at: created_at, cwd }: Occurrence): Draft {
    const { id: session, client: author, branch } = this.conversation;
    const project = this.sorting.visits.get(cwd) ?? this.conversation.project;
    return { id, kind: "message", text: "", project, session, author, branch, source, created_at };
  }

  /** There is one trace for each prompt. A subagent shares its parent's prompt id, so its own id is added. */
  #traceId({ promptId }: Occurrence): string {
    const { id, parent } = this.conversation;
    return this.#traceIds.getOrInsertComputed(promptId, () => derivedId("trace", promptId ?? id, parent && id));
  }

  #status(id: string): EntryStatus {
    return this.#statuses.getOrInsertComputed(id, (): EntryStatus => {
      const row = this.store.get<EntryRow>("SELECT * FROM entries WHERE id = ?", id);
      if (!row) return { is: this.store.value("SELECT 1 FROM tombstones WHERE id = ?", id) ? "refused" : "new" };
      if (row.state !== "active") return { is: "refused" };
      if (row.session !== this.conversation.id) return { is: "copied", entry: fromRow(row) };
      return this.sorting.isAnew ? { is: "new" } : { is: "stored", entry: fromRow(row) };
    });
  }

  /** The note that a call to `remember` made, if it is still there. The transcript gives only its start. */
  #savedNote(text: string): Pick<Entry, "id" | "kind"> | undefined {
    const sql = `SELECT id, kind FROM entries INDEXED BY entries_by_shelf WHERE substr(text, 1, length(?1)) = ?1 AND shelf IN (
                   SELECT seq FROM shelves WHERE project IN (?2, ${GLOBAL}) AND grouping = 'notes' AND NOT retired
                 ) LIMIT 1`;
    const start = text.replace(/…$/, "");
    return start ? this.store.get(sql, start, this.conversation.project) : undefined;
  }

  #cover({ at }: Occurrence): void {
    this.span.first = Math.min(this.span.first, at);
    this.span.last = Math.max(this.span.last, at);
  }
}

/** Merges by time, keeping each list's own order. Within one instant, a prompt precedes calls and a reply follows. */
function* inOrder(turns: Turn[], events: TranscriptEvent[]): Generator<Turn | TranscriptEvent> {
  let next = 0;
  for (const turn of turns) {
    const isPrompt = turn.role === "script" || (turn.role === "user" && !turn.tag);
    const limit = isPrompt ? turn.at - 1 : turn.at;
    for (let event = events[next]; event && event.at <= limit; event = events[++next]) yield event;
    yield turn;
  }
  yield* events.slice(next);
}
