import { shortId } from "../base/ids.ts";
import { clip } from "../base/text.ts";
import { shelvesIn } from "../catalog/shelves.ts";
import type { Entry } from "../memory/entry.ts";
import { entriesBySeq } from "../memory/lookup.ts";
import { GLOBAL } from "../project/projects.ts";
import { entryHead, entryLine } from "../recall/line.ts";
import { ago } from "../sessions/age.ts";
import { CLIENT_TITLES } from "../sessions/conversations.ts";
import { ledgerOf, recentLedgers } from "../sessions/ledgers.ts";
import { type Verdict, verdictsFor } from "../verify/verdicts.ts";
import { Injection, type Occasion } from "./injection.ts";
import { justCleared, type Past, pastConversations } from "./last-conversation.ts";

const BYTES_PER_TOKEN = 4;
/** A session starts once, so checking its notes may take longer than a prompt's. */
const CHECKING_MS = 250;
const NOTE_CHARS = 280;
const LEAST_LINE_CHARS = 40;
/** Of the budget, so that a long ledger leaves room for the notes. */
const DIARY_SHARE = { ledger: 0.4, handOff: 0.2 };

const SECTIONS = [
  { heading: "Pinned:", most: 12, where: "pinned", order: "importance DESC," },
  { heading: "Preferences:", most: 6, where: "NOT pinned AND kind = 'preference'", order: "importance DESC," },
  { heading: "Recent decisions:", most: 5, where: "NOT pinned AND kind = 'decision'", order: "" },
];

interface Item {
  heading: string;
  line: string;
  seq?: number;
}

/** What a conversation or a subagent starts with. */
export async function recall(occasion: Occasion): Promise<Injection> {
  const { event, settings, marks } = occasion;
  const budget = settings.brief_tokens * BYTES_PER_TOKEN;
  const brief = new Injection(budget);
  // A fork begins with its origin's context, and that has the brief.
  if (budget === 0 || event.source === "fork") return brief;

  const sections = SECTIONS.map((section) =>
    notesOf(occasion, section).filter(({ seq }) => !marks.given.includes(seq)),
  );
  const verdicts = await verdictsFor(sections.flat(), { ...occasion, deadline: performance.now() + CHECKING_MS });
  const [pinned = [], preferences = [], decisions = []] = sections.map((notes, index) =>
    notes.map((note) => noteItem(SECTIONS[index]?.heading ?? "", note, verdicts.get(note.seq))),
  );
  const past = whereWorkStopped(occasion, budget);

  // Room goes by rank, a note of each section in turn; the brief is then written by section.
  const trial = new Injection(budget);
  const ranked = [...pinned.slice(0, 3), ...past, ...pinned.slice(3), ...alternating(preferences, decisions)];
  const chosen = new Set(ranked.filter(({ heading, line }) => trial.add(heading, line)));
  for (const item of [...pinned, ...preferences, ...decisions, ...past]) {
    if (chosen.has(item)) brief.add(item.heading, item.line, item.seq);
  }
  return brief;
}

function notesOf({ store, project }: Occasion, { where, order, most }: (typeof SECTIONS)[number]): Entry[] {
  const projects = project ? [GLOBAL, project.seq] : [GLOBAL];
  const shelves = shelvesIn(store, { projects, groups: where === "pinned" ? ["notes", "sessions"] : ["notes"] });
  const sql = `SELECT seq FROM entries ${where === "pinned" ? "INDEXED BY entries_pinned" : ""}
               WHERE shelf IN (SELECT value FROM json_each(?)) AND ${where}
               ORDER BY ${order} updated_at DESC, seq DESC LIMIT ${most}`;
  return entriesBySeq(store, store.column(sql, JSON.stringify(shelves.map(({ seq }) => seq))));
}

function noteItem(heading: string, note: Entry, verdict: Verdict | undefined): Item {
  return { heading, line: entryLine(note, verdict, NOTE_CHARS), seq: note.seq };
}

function alternating(left: Item[], right: Item[]): Item[] {
  const longer = left.length > right.length ? left : right;
  return longer.flatMap((_, index) => [left[index] ?? [], right[index] ?? []].flat());
}

function whereWorkStopped(occasion: Occasion, budget: number): Item[] {
  const { event, store } = occasion;
  if (event.source === "resume") return [];
  // A subagent's past is the conversation that started it.
  const own = event.source === "compact" ? event.conversation : event.parent;
  if (own) {
    const ledger = ledgerOf(store, own);
    const heading = event.parent ? "The conversation that started you:" : "This conversation so far:";
    if (ledger) return [diaryItem(heading, ledger, budget * DIARY_SHARE.ledger), ...handOff(occasion, ledger, budget)];
    if (!event.parent) return [];
  }
  const past = pastConversations(occasion).filter(({ conversation }) => conversation.id !== event.parent);
  if (event.source === "clear") return pointer("Before /clear:", justCleared(past, occasion));
  const last = past.find(({ running }) => !running);
  const open = pointer("Still running elsewhere:", past[0]?.running ? past[0] : undefined);
  if (!last) return [...handOff(occasion, undefined, budget), ...open];
  const heading = `Where the last conversation stopped, ${ago(last.conversation.last_at)}:`;
  const ledger = diaryItem(heading, last.ledger, budget * DIARY_SHARE.ledger);
  return [ledger, ...handOff(occasion, last.ledger, budget), ...open];
}

/** The latest diary entry that an agent wrote, unless it is older than the conversation of the ledger. */
function handOff({ store, project }: Occasion, ledger: Entry | undefined, budget: number): Item[] {
  const written = (project ? recentLedgers(store, project, 5) : []).find(({ session }) => session === null);
  if (!written || written.updated_at < (ledger?.created_at ?? 0)) return [];
  return [diaryItem("Hand-off:", written, budget * DIARY_SHARE.handOff)];
}

function pointer(heading: string, past: Past | undefined): Item[] {
  if (!past) return [];
  const { client, last_at } = past.conversation;
  const line = `a ${CLIENT_TITLES[client]} conversation, ${ago(last_at)}; \`get\` ${shortId(past.ledger.id)} for its ledger.`;
  return [{ heading, line }];
}

/** Shortens the longest lines first, so that every part of a ledger shows. */
function diaryItem(heading: string, entry: Entry, maxBytes: number): Item {
  const lines = `${entryHead(entry, undefined)} ${entry.text.slice(0, 4 * maxBytes)}`.split(/\n+/);
  const within = (chars: number): string => lines.map((line) => clip(line, chars)).join("\n");
  let chars = Math.floor(maxBytes);
  while (chars > LEAST_LINE_CHARS && Buffer.byteLength(within(chars)) > maxBytes) chars = Math.floor(chars * 0.9);
  return { heading, line: clip(within(chars), Math.floor(maxBytes)), seq: entry.seq };
}
