import { BYTES_PER_TOKEN } from "../base/text.ts";
import { shelvesIn } from "../catalog/shelves.ts";
import { entriesBySeq } from "../memory/lookup.ts";
import { GLOBAL } from "../project/projects.ts";
import { entryLine } from "../recall/line.ts";
import { isCaptureQueued } from "../sessions/capture-queue.ts";
import { spooled } from "../sessions/spool.ts";
import { visibleIn } from "../share/visibility.ts";
import { verdictsFor } from "../verify/verdicts.ts";
import { type Item, whereWorkStopped } from "./brief-past.ts";
import { Injection, type Occasion } from "./injection.ts";

/** A session starts once, so checking its notes may take longer than a prompt's. */
const CHECKING_MS = 250;
const CAPTURE_WAIT_MS = 500;
const NOTE_CHARS = 280;
/** This many pinned notes come before even the ledger when room is short. */
const FIRST_PINNED = 3;

const QUERIES = {
  "Pinned:": `INDEXED BY entries_pinned WHERE pinned AND shelf IN (SELECT value FROM json_each(?))
              ORDER BY importance DESC, updated_at DESC LIMIT 20`,
  "Preferences:": `WHERE kind = 'preference' AND NOT pinned AND shelf IN (SELECT value FROM json_each(?))
                   ORDER BY shared IS NOT NULL, importance DESC, updated_at DESC LIMIT 8`,
  "Recent decisions:": `WHERE kind = 'decision' AND NOT pinned AND shelf IN (SELECT value FROM json_each(?))
                        ORDER BY updated_at DESC, seq DESC LIMIT 5`,
};

/** What a conversation or a subagent starts with. */
export async function recall(occasion: Occasion): Promise<Injection> {
  const budget = occasion.settings.brief_tokens * BYTES_PER_TOKEN;
  const brief = new Injection(budget);
  // A fork begins with its origin's context, and that has the brief.
  if (budget === 0 || occasion.event.source === "fork") return brief;

  if (occasion.event.source === "compact") await untilCaptured(occasion);
  const pinned = notesUnder("Pinned:", occasion);
  const preferences = notesUnder("Preferences:", occasion);
  const decisions = notesUnder("Recent decisions:", occasion);
  const past = whereWorkStopped(occasion, budget);
  const items = [...pinned, ...preferences, ...decisions, ...past];
  const entries = items.flatMap(({ entry }) => entry ?? []);
  const verdicts = await verdictsFor(entries, { ...occasion, deadline: performance.now() + CHECKING_MS });
  const addTo = (injection: Injection, { heading, entry, line }: Item): boolean =>
    injection.add(heading, line(entry && verdicts.get(entry.seq)), entry?.seq);

  // Room is given out by rank, and what got some is then written by section.
  const trial = new Injection(budget);
  const ranked = [...pinned.toSpliced(FIRST_PINNED, 0, ...past), ...alternating(preferences, decisions)];
  const chosen = ranked.filter((item) => addTo(trial, item));
  for (const item of items) if (chosen.includes(item)) addTo(brief, item);
  return brief;
}

/** The worker has had the whole compaction to read the transcript, so this seldom waits at all. */
async function untilCaptured({ store, settings, event }: Occasion): Promise<void> {
  const isPending = (): boolean => spooled(settings.home).length > 0 || isCaptureQueued(store, event.conversation);
  while (performance.now() < CAPTURE_WAIT_MS && isPending()) await Bun.sleep(10);
}

function notesUnder(heading: keyof typeof QUERIES, { store, project, checkout, marks }: Occasion): Item[] {
  const projects = project ? [GLOBAL, project.seq] : [GLOBAL];
  const shelves = shelvesIn(store, { projects, groups: heading === "Pinned:" ? ["notes", "sessions"] : ["notes"] });
  const seqs = store
    .column<number>(`SELECT seq FROM entries ${QUERIES[heading]}`, JSON.stringify(shelves.map(({ seq }) => seq)))
    .filter((seq) => !marks.given.includes(seq));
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
