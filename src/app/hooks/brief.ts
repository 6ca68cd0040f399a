import { BYTES_PER_TOKEN } from "../../base/text.ts";
import { verdictsFor } from "../../knowledge/claims/verdicts.ts";
import { isCaptureQueued } from "../../knowledge/sessions/capture-queue.ts";
import { spooled } from "../../knowledge/sessions/spool.ts";
import { visibleIn } from "../../knowledge/shared/visibility.ts";
import { type BriefSection, briefCandidates } from "../../search/recall/brief-notes.ts";
import { entryLine } from "../../search/recall/line.ts";
import { isForeign } from "../../store/entries/foreign.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import { type Item, whereWorkStopped } from "./brief-past.ts";
import { type HookContext, Injection } from "./injection.ts";

/** A session starts once, so checking its notes may take longer than a prompt's. */
const CHECKING_MS = 250;
const CAPTURE_WAIT_MS = 500;
const NOTE_CHARS = 280;
/** This many pinned notes come before even the ledger when room is short. */
const FIRST_PINNED = 3;

/** What a conversation or a subagent starts with. */
export async function recall(context: HookContext): Promise<Injection> {
  const budget = context.settings.brief_tokens * BYTES_PER_TOKEN;
  const brief = new Injection(budget);
  // A fork begins with its origin's context, and that has the brief.
  if (budget === 0 || context.event.source === "fork") return brief;

  if (context.event.source === "compact") await untilCaptured(context);
  const pinned = notesUnder("Pinned:", "pinned", context);
  const preferences = notesUnder("Preferences:", "preferences", context);
  const decisions = notesUnder("Recent decisions:", "decisions", context);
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

function notesUnder(heading: string, section: BriefSection, { store, project, checkout, marks }: HookContext): Item[] {
  const seqs = briefCandidates(store, project, section).filter((seq) => !marks.given.includes(seq));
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
