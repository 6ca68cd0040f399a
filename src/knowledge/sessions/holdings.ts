import { type Holdings, moveRows } from "../../store/db/holdings.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { rulesLearntFrom } from "../rules/preferences.ts";
import { withFailuresAndTraces } from "./failures/repeats.ts";
import { withNarratives } from "./narratives.ts";
import { purgeCopies, purgeTranscript } from "./scrub.ts";

export const SESSION_HOLDINGS: Holdings<Entry> = {
  tables: [
    "conversations",
    "transcripts",
    "transcript_scans",
    "archive",
    "injections",
    "exclusions",
    "excluded_prompts",
  ],
  move(store, move) {
    moveRows(store, move, "conversations", "id", move.part?.conversations);
    // A pause holds for both sides of a split.
    const ofProject = "FROM exclusions WHERE scope = 'project' AND target = ?1";
    const from = String(move.from);
    const into = String(move.into);
    store.run(`INSERT OR REPLACE INTO exclusions SELECT scope, ?2, reason, since, until ${ofProject}`, from, into);
    if (!move.part) store.run(`DELETE ${ofProject}`, from);
  },
  repeats: (store, seqs) => [withNarratives, withFailuresAndTraces, rulesLearntFrom].flatMap((of) => of(store, seqs)),
  purge: purgeCopies,
  purgeConversations(store, ids) {
    for (const id of ids) purgeTranscript(store, id);
  },
};
