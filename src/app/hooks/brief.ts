import { BYTES_PER_TOKEN } from "../../base/text.ts";
import { verdictsFor } from "../../knowledge/claims/verdicts.ts";
import { isCaptureQueued } from "../../knowledge/sessions/capture-queue.ts";
import { spooled } from "../../knowledge/sessions/spool.ts";
import { visibleIn } from "../../knowledge/shared/visibility.ts";
import { entryLine } from "../../search/recall/line.ts";
import { globalChatNotes, recallScope } from "../../search/recall/scope.ts";
import { IN_FUTURE, IS_FOREIGN, isForeign } from "../../store/entries/foreign.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import { shelvesIn } from "../../store/indexes/shelves.ts";
import { type Item, whereWorkStopped } from "./brief-past.ts";
import { type HookContext, Injection } from "./injection.ts";

/** A session starts once, so checking its notes may take longer than a prompt's. */
const CHECKING_MS = 250;
const CAPTURE_WAIT_MS = 500;
const NOTE_CHARS = 280;
/** This many pinned notes come before even the ledger when room is short. */
const FIRST_PINNED = 3;

/** A section that the user's own notes fill still shows this many foreign ones, if the budget has room. */
const LEAST_FOREIGN = 2;

const SECTIONS = {
  "Pinned:": { where: "INDEXED BY entries_pinned WHERE pinned", order: "importance DESC, updated_at DESC", most: 20 },
  "Preferences:": {
    where: "WHERE kind = 'preference' AND NOT pinned",
    order: "importance DESC, updated_at DESC",
    most: 8,
  },
  "Recent decisions:": { where: "WHERE kind = 'decision' AND NOT pinned", order: "updated_at DESC, seq DESC", most: 5 },
};

/** What a conversation or a subagent starts with. */
export async function recall(context: HookContext): Promise<Injection> {
  const budget = context.settings.brief_tokens * BYTES_PER_TOKEN;
  const brief = new Injection(budget);
  // A fork begins with its origin's context, and that has the brief.
  if (budget === 0 || context.event.source === "fork") return brief;

  if (context.event.source === "compact") await untilCaptured(context);
  const pinned = notesUnder("Pinned:", context);
  const preferences = notesUnder("Preferences:", context);
  const decisions = notesUnder("Recent decisions:", context);
  const past = whereWorkStopped(context, budget);
  const items = [...pinned, ...preferences, ...decisions, ...past];
  const entries = items.flatMap(({ entry }) => entry ?? []);
  const verdicts = await verdictsFor(entries, { ...context, deadline: performance.now() + CHECKING_MS });
  const addTo = (injection: Injection, { heading, entry, line }: Item): boolean =>
    injection.add(heading, line(entry && verdicts.get(entry.seq)), entry?.seq);

  // Room is given out by rank, to the user's own entries first, and what got some is then written by section.
  const trial = new Injection(budget);
  const foreign = new Set(items.filter(({ entry }) => entry && isForeign(context.store, entry)));
  const byRank = (keep: (item: Item) => boolean): Item[] => [
    ...pinned.filter(keep).toSpliced(FIRST_PINNED, 0, ...past.filter(keep)),
    ...alternating(preferences.filter(keep), decisions.filter(keep)),
  ];
  const ranked = [...byRank((item) => !foreign.has(item)), ...byRank((item) => foreign.has(item))];
  const chosen = ranked.filter((item) => addTo(trial, item));
  for (const item of items) if (chosen.includes(item)) addTo(brief, item);
  return brief;
}

/** The worker has had the whole compaction to read the transcript, so this seldom waits at all. */
async function untilCaptured({ store, settings, event }: HookContext): Promise<void> {
  const isPending = (): boolean => spooled(settings.home).length > 0 || isCaptureQueued(store, event.conversation);
  while (performance.now() < CAPTURE_WAIT_MS && isPending()) await Bun.sleep(10);
}

function notesUnder(heading: keyof typeof SECTIONS, { store, project, checkout, marks }: HookContext): Item[] {
  const { where, order, most } = SECTIONS[heading];
  const scope = recallScope(project, heading === "Pinned:" ? ["notes", "sessions"] : ["notes"]);
  const shelves = JSON.stringify(shelvesIn(store, scope).map(({ seq }) => seq));
  const chatNotes = JSON.stringify(globalChatNotes(store));
  const sql = `SELECT seq FROM entries ${where} AND shelf IN (SELECT value FROM json_each(?))
                 AND seq NOT IN (SELECT value FROM json_each(?)) AND ${IS_FOREIGN} = ?
               ORDER BY ${IN_FUTURE}, ${order} LIMIT ?`;
  const own = store.column<number>(sql, shelves, chatNotes, 0, most);
  const foreign = store.column<number>(sql, shelves, chatNotes, 1, Math.max(most - own.length, LEAST_FOREIGN));
  const seqs = [...own, ...foreign].filter((seq) => !marks.given.includes(seq));
  return entriesBySeq(store, seqs)
    .filter(visibleIn({ store, project, checkout }))
    .map((entry) => ({
      heading,
      entry,
      line: (verdict) => entryLine(entry, verdict, NOTE_CHARS),
    }));
}

function alternating(left: Item[], right: Item[]): Item[] {
  const longer = left.length > right.length ? left : right;
  return longer.flatMap((_, index) => [left[index] ?? [], right[index] ?? []].flat());
}
