import { UserError } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";
import { rowByPrefix } from "../../store/db/prefix.ts";
import type { Store } from "../../store/db/store.ts";
import { FACT_COLUMNS, type Fact, MAX_FACTS } from "./fact.ts";
import { distinctFacts } from "./facts-in-query.ts";
import { joinedWords, nameKey, predicateKey } from "./names.ts";

const IN_SCOPE = "(?1 IS NULL OR project IN (SELECT value FROM json_each(?1)))";

export interface FactQuery {
  /** Every project if left out. */
  projects?: number[];
  /** As subject or object. */
  name?: string;
  /** The type of the entity that `name` matches. */
  type?: string;
  predicate?: string;
  /** Only what held at this time. Left out, the whole history. */
  at?: number;
  offset?: number;
}

/** A page of facts, the latest to start first, and how many there are in all. */
export function queryFacts(store: Store, query: FactQuery): { facts: Fact[]; total: number } {
  const { projects, name, type, predicate, at, offset = 0 } = query;
  const matching = (key: string | null): { facts: Fact[]; total: number } => {
    const named = (side: string): string =>
      `(${name === undefined ? "?2 IS NULL" : `${side}_words = ?2`} AND ${side}_key = ifnull(?3, ${side}_key)
        AND (?4 IS NULL OR ${side}_type = ?4 COLLATE NOCASE))`;
    const rows = `facts WHERE ${IN_SCOPE} AND (${named("subject")} OR ${named("object")})
      AND predicate = ifnull(?5, predicate) AND (?6 IS NULL OR ifnull(valid_from, ?6) <= ?6 AND ifnull(valid_to, 9e15) > ?6)`;
    const values = [
      projects ? JSON.stringify(projects) : null,
      name === undefined ? null : joinedWords(name),
      key,
      type || null,
      predicate ? predicateKey(predicate) : null,
      at ?? null,
    ];
    const page = `SELECT ${FACT_COLUMNS} FROM ${rows} ORDER BY valid_from DESC, id LIMIT ${MAX_FACTS} OFFSET ?7`;
    const stored = store.all<Fact>(page, ...values, offset);
    const facts = distinctFacts(stored, MAX_FACTS);
    return {
      facts,
      total: (store.value<number>(`SELECT count(*) FROM ${rows}`, ...values) ?? 0) - stored.length + facts.length,
    };
  };
  if (name === undefined) return matching(null);
  // `AuthService` finds `auth service`, unless something has exactly the name that was asked for.
  const exact = matching(nameKey(name));
  return exact.total > 0 || joinedWords(name) === "" ? exact : matching(null);
}

/** The fact with this id or unambiguous prefix. */
export function requireFact(store: Store, given: string): Fact {
  const fact = rowByPrefix<Fact>(store, `SELECT ${FACT_COLUMNS} FROM facts`, given);
  if (!fact) throw new UserError(`No fact has the id ${quoted(given)}. List the facts about its subject to find it.`);
  return fact;
}

export interface FactStats {
  facts: number;
  current: number;
  entities: number;
  predicates: { name: string; count: number }[];
}

export function factStats(store: Store, projects: number[] | undefined): FactStats {
  const scope = projects ? JSON.stringify(projects) : null;
  const rows = `facts WHERE ${IN_SCOPE}`;
  const count = (of: string, ...values: number[]): number =>
    store.value(`SELECT count(*) FROM ${of}`, scope, ...values) ?? 0;
  return {
    facts: count(rows),
    current: count(`${rows} AND ifnull(valid_from, ?2) <= ?2 AND ifnull(valid_to, 9e15) > ?2`, Date.now()),
    entities: count(`(SELECT subject_key FROM ${rows} UNION SELECT object_key FROM ${rows})`),
    predicates: store.all(
      `SELECT predicate AS name, count(*) AS count FROM ${rows} GROUP BY name ORDER BY count DESC, name LIMIT 10`,
      scope,
    ),
  };
}
