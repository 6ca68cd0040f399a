import { manualLinkCounts } from "../../../knowledge/graph/page-rank.ts";
import { DEFAULT_IMPORTANCE, groupOf, isAuthored } from "../../../store/entries/entry.ts";
import type { Stage } from "../ranking.ts";

const STANDING = { importance: 0.05, engagement: 0.01, note: 0.15, crowd: 0.95, repeat: 0.6 };
const MOST_ENGAGEMENT = 4;
const LEADERS = 20;

/** A pin counts as one step more. Beside the user's own entries, a foreign one gains nothing by either. */
export const importance: Stage = (ranking) => {
  const hasOwn = ranking.all().some(({ foreign, kind }) => !foreign && kind !== "chunk");
  for (const candidate of ranking.all()) {
    const steps = candidate.importance - DEFAULT_IMPORTANCE + Number(candidate.pinned);
    candidate.score *= 1 + STANDING.importance * (hasOwn && candidate.foreign ? Math.min(steps, 0) : steps);
  }
};

/** Edits and links show that someone cares for a note. Being recalled does not count, or leaders would feed on it. */
export const engagement: Stage = (ranking, { store }) => {
  const notes = ranking.best(
    LEADERS,
    ranking.all().filter(({ kind }) => isAuthored(kind) && kind !== "diary"),
  );
  if (notes.length === 0) return;
  const seqs = notes.map(({ seq }) => seq);
  const links = manualLinkCounts(store, seqs);
  const sql = "SELECT value, (SELECT max(number) - 1 FROM revisions WHERE entry = value) FROM json_each(?)";
  const edits = new Map(store.rows<[number, number | null]>(sql, JSON.stringify(seqs)));
  for (const note of notes) {
    const signs = (links.get(note.seq) ?? 0) + (edits.get(note.seq) ?? 0);
    note.score *= 1 + STANDING.engagement * Math.min(signs, MOST_ENGAGEMENT);
  }
};

/** Keeps chatter and code from drowning a fitting note: each further one of theirs counts for a little less. */
export const balance: Stage = (ranking) => {
  const groups = Map.groupBy(ranking.all(), ({ kind }) => groupOf(kind));
  if (groups.size < 2) return;
  for (const [group, candidates] of groups) {
    for (const [rank, candidate] of ranking.best(undefined, candidates).entries()) {
      candidate.score *= group === "notes" ? 1 + STANDING.note : STANDING.crowd ** Math.min(rank, 8);
    }
  }
};

/** The same words again, as in a prompt that is pasted into every conversation, add nothing. */
export const diversity: Stage = (ranking) => {
  for (const same of Map.groupBy(ranking.all(), ({ hash }) => hash).values()) {
    if (same.length > 1) for (const repeat of ranking.best(undefined, same).slice(1)) repeat.score *= STANDING.repeat;
  }
};
