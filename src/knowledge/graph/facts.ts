import { UserError } from "../../base/errors.ts";
import { randomId } from "../../base/ids.ts";
import { MAX_LABEL_CHARS } from "../../base/limits.ts";
import { redactSecrets } from "../../base/redact/secrets.ts";
import { localMinute } from "../../base/time.ts";
import type { Store } from "../../store/db/store.ts";
import { recordWrittenIn } from "../../store/projects/written-in.ts";
import { FACT_COLUMNS, type Fact } from "./fact.ts";
import { joinedWords, nameKey, predicateKey } from "./names.ts";
import { phrase } from "./phrase.ts";

const MAX_OBJECT_CHARS = 1000;

/** `valid_from` is the time of creation if left out, and unknown if null. */
export type FactDraft = Pick<Fact, "project" | "subject" | "predicate" | "object"> & Partial<Omit<Fact, "seq">>;

export type AddedFact =
  | { outcome: "created" | "updated" | "duplicate"; fact: Fact; redacted: string[] }
  | { outcome: "purged"; fact?: undefined; redacted: string[] };

/**
 * Checks, redacts and stores a fact. Without an id, a repeat of a known fact stores nothing. With an id it comes from
 * an import or a sync: the later `updated_at` wins whatever the order of arrival, and a purged fact is not restored.
 */
export function addFact(store: Store, draft: FactDraft): AddedFact {
  const { given, redacted } = admitted(draft);
  return store.write(() => {
    if (store.value("SELECT 1 FROM tombstones WHERE id = ?", given.id)) return { outcome: "purged", redacted };
    const known = draft.id ? factById(store, draft.id) : factsLike(store, given).find((other) => covers(other, given));
    recordWrittenIn(store, known ?? given, known ? "repeated" : "made");
    if (!known) return { outcome: "created", fact: writeFact(store, given), redacted };
    const fact = draft.id ? later(known, { ...given, seq: known.seq }) : amended(known, given, draft);
    if (Bun.deepEquals(fact, known)) return { outcome: "duplicate", fact, redacted };
    return { outcome: "updated", fact: writeFact(store, fact), redacted };
  });
}

/** Ends a fact at `time` and keeps it for the timeline. Copies that other machines added end with it. */
export function invalidateFact(store: Store, fact: Fact, time: number): Fact {
  refuseBackwards({ ...fact, valid_to: time });
  return store.write(() => {
    const copies = factsLike(store, fact).filter(({ id, valid_to }) => id !== fact.id && valid_to === fact.valid_to);
    const end = (open: Fact): Fact => {
      const valid_to = Math.max(time, open.valid_from ?? time);
      return writeFact(store, { ...open, valid_to, updated_at: nextTime(open) });
    };
    copies.forEach(end);
    return end(fact);
  });
}

/** Leaves a tombstone, so that no import or sync brings it back. */
export function deleteFact(store: Store, id: string): void {
  store.write(() => store.run("DELETE FROM facts WHERE id = ?", id));
}

/** The facts with the same subject and predicate, and the same object if one is given. */
export function factsLike(
  store: Store,
  { project, subject, predicate, object }: Pick<Fact, "project" | "subject" | "predicate"> & { object?: string },
): Fact[] {
  const sql = `SELECT ${FACT_COLUMNS} FROM facts WHERE subject_key = ? AND predicate = ? AND project = ?`;
  const values = [nameKey(subject), predicateKey(predicate), project];
  return object === undefined
    ? store.all(sql, ...values)
    : store.all(`${sql} AND object_key = ?`, ...values, nameKey(object));
}

export function factById(store: Store, id: string): Fact | undefined {
  return store.get(`SELECT ${FACT_COLUMNS} FROM facts WHERE id = ?`, id);
}

/** Every fact of the projects, ended ones too, in the order in which they were added. */
export function* allFacts(store: Store, projects: number[] | undefined): Generator<Fact> {
  using statement = store.db.prepare<Fact, [string | null]>(
    `SELECT ${FACT_COLUMNS} FROM facts WHERE ?1 IS NULL OR project IN (SELECT value FROM json_each(?1)) ORDER BY seq`,
  );
  yield* statement.iterate(projects ? JSON.stringify(projects) : null);
}

function admitted(draft: FactDraft): { given: Fact; redacted: string[] } {
  const found = new Set<string>();
  const clean = (role: string, text: string, maxChars = MAX_LABEL_CHARS): string => {
    const result = phrase(role, text, maxChars);
    for (const kind of result.redacted) found.add(kind);
    return result.text;
  };
  const optional = (role: string, text?: string | null): string | null => (text?.trim() ? clean(role, text) : null);
  const created_at = draft.created_at ?? Date.now();
  const { valid_to = null, valid_from = valid_to === null ? created_at : null } = draft;
  const given: Fact = {
    seq: 0,
    id: draft.id ?? randomId(),
    project: draft.project,
    entry: draft.entry ?? null,
    subject: clean("subject", draft.subject),
    predicate: predicateKey(clean("predicate", draft.predicate)),
    object: clean("object", draft.object, MAX_OBJECT_CHARS),
    subject_type: optional("subject's type", draft.subject_type),
    object_type: optional("object's type", draft.object_type),
    author: optional("author", draft.author),
    confidence: Math.min(Math.max(draft.confidence ?? 1, 0), 1),
    valid_from,
    valid_to,
    created_at,
    updated_at: draft.updated_at ?? created_at,
  };
  // In "db, password, hunter2" only the predicate shows that the object is a secret.
  const label = `${given.predicate.replace(/_is$/, "")}: `;
  const inContext = redactSecrets(label + given.object);
  if (inContext.text.startsWith(label)) given.object = inContext.text.slice(label.length);
  refuseBackwards(given);
  return { given, redacted: [...new Set([...found, ...inContext.found])] };
}

function refuseBackwards({ valid_from, valid_to }: Fact): void {
  if (valid_from === null || valid_to === null || valid_from <= valid_to) return;
  throw new UserError(
    `The fact would end (${localMinute(valid_to)}) before it starts (${localMinute(valid_from)}). Check the dates.`,
  );
}

function covers(known: Fact, given: Fact): boolean {
  return known.valid_to === given.valid_to && (known.valid_to === null || known.valid_from === given.valid_from);
}

/** Saying a fact again may add what was left out the first time. */
function amended(known: Fact, given: Fact, draft: FactDraft): Fact {
  const fields = ["subject_type", "object_type", "confidence", "entry", "valid_from"] as const;
  const changes = fields.filter((field) => (draft[field] ?? null) !== null && given[field] !== known[field]);
  if (changes.length === 0) return known;
  return {
    ...known,
    ...Object.fromEntries(changes.map((field) => [field, given[field]])),
    updated_at: nextTime(known),
  };
}

function later(known: Fact, given: Fact): Fact {
  const tieBreak = ({ valid_to, valid_from, confidence, subject_type, object_type }: Fact): string =>
    JSON.stringify([valid_to !== null, valid_to, valid_from, confidence, subject_type, object_type]);
  const order = given.updated_at - known.updated_at || Number(tieBreak(given) > tieBreak(known));
  return order > 0 ? given : known;
}

// A change made here must win even over a record from a machine whose clock runs ahead.
function nextTime({ updated_at }: Fact): number {
  return Math.max(Date.now(), updated_at + 1);
}

function writeFact(store: Store, fact: Fact): Fact {
  const { id, project, subject, predicate, object, confidence, valid_from, valid_to, entry, author } = fact;
  const { seq } = store.run(
    `INSERT OR REPLACE INTO facts VALUES (${Array(19).fill("?").join(", ")})`,
    fact.seq || null,
    id,
    project,
    subject,
    fact.subject_type,
    nameKey(subject),
    joinedWords(subject),
    predicate,
    object,
    fact.object_type,
    nameKey(object),
    joinedWords(object),
    confidence,
    valid_from,
    valid_to,
    entry,
    author,
    fact.created_at,
    fact.updated_at,
  );
  return { ...fact, seq };
}
