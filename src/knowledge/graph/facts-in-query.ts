import type { Store } from "../../store/db/store.ts";
import { STOP_WORDS } from "../../store/indexes/stop-words.ts";
import { FACT_COLUMNS, type Fact, MAX_FACTS } from "./fact.ts";
import { nameKey, wordsOf } from "./names.ts";

const MAX_TEXT_CHARS = 2000;
const MAX_NAMES = 8;
const SIDES = ["subject", "object"] as const;

/**
 * The facts that hold now about the names in a text, at most 50. The names take turns, longest first, so that a hub
 * cannot crowd out the rest. A fact whose supporting entry was superseded or archived is left out.
 */
export function factsAbout(store: Store, projects: number[] | undefined, text: string): Fact[] {
  if (store.value("SELECT 1 FROM facts LIMIT 1") === undefined) return [];
  const scope = projects ?? store.column<number>("SELECT 0 UNION ALL SELECT seq FROM projects");
  const now = Date.now();
  const lists: Fact[][] = [];
  for (const name of namesIn(store, wordsOf(text.slice(0, MAX_TEXT_CHARS)))) {
    const facts = SIDES.flatMap((side) => scope.flatMap((project) => current(store, side, name, project, now)));
    if (facts.length > 0 && lists.push(facts) === MAX_NAMES) break;
  }
  const inTurns = lists
    .flatMap((facts) => facts.slice(0, MAX_FACTS).map((fact, turn) => ({ fact, turn })))
    .sort((a, b) => a.turn - b.turn);
  return distinctFacts(
    inTurns.map(({ fact }) => fact),
    MAX_FACTS,
  );
}

/** Drops duplicates, which arise when two machines each add the same fact. */
export function distinctFacts(facts: Fact[], limit: number): Fact[] {
  const distinct = new Map<string, Fact>();
  for (const fact of facts) {
    const { subject, predicate, object, valid_to, project } = fact;
    distinct.getOrInsert(JSON.stringify([nameKey(subject), predicate, nameKey(object), valid_to, project]), fact);
    if (distinct.size === limit) break;
  }
  return [...distinct.values()];
}

// Finds the entities' names in the words. The indexes serve as a trie: a run grows only while some name starts with it.
function namesIn(store: Store, words: string[]): string[] {
  const following = new Map<string, (string | undefined)[]>();
  const names = new Set<string>();
  for (let start = 0; start < words.length; start++) {
    let run = "";
    for (let end = start; end < words.length; end++) {
      run += words[end];
      const next = following.getOrInsertComputed(run, () =>
        SIDES.map((side) => store.value(`SELECT min(${side}_words) FROM facts WHERE ${side}_words >= ?`, run)),
      );
      if (next.includes(run) && (end > start || isDistinctive(run))) names.add(run);
      if (!next.some((name) => name?.startsWith(run))) break;
    }
  }
  return [...names].sort((a, b) => b.length - a.length);
}

function isDistinctive(word: string): boolean {
  return !STOP_WORDS.has(word) && !/^(\d\d?|true|false|yes)$/.test(word);
}

function current(store: Store, side: (typeof SIDES)[number], name: string, project: number, now: number): Fact[] {
  return store.all(
    `SELECT * FROM (
       SELECT ${FACT_COLUMNS} FROM facts WHERE ${side}_words = ?1 AND project = ?2 AND ifnull(valid_to, 9e15) > ?3
       ORDER BY ifnull(valid_to, 9e15) DESC, valid_from DESC, seq DESC LIMIT ${4 * MAX_FACTS}
     ) AS fact
     WHERE ifnull(valid_from, 0) <= ?3
       AND (entry IS NULL OR (SELECT state FROM entries WHERE entries.seq = fact.entry) = 'active')
     LIMIT ${MAX_FACTS}`,
    name,
    project,
    now,
  );
}
