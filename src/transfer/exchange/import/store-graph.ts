import { addFact, factById, invalidateFact } from "../../../knowledge/graph/facts.ts";
import { addLink, isSymmetric } from "../../../knowledge/graph/links.ts";
import type { Store } from "../../../store/db/store.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { hasEntry, requireEntry } from "../../../store/entries/lookup.ts";
import type { FactRecord, LinkRecord } from "../import-record.ts";
import type { Changes } from "./journal.ts";

// Stores imported links and facts. A record without `updated_at` may be older than the user's edit, so never overrides
// it.

/** The ids of the entries that a record needs. */
export function endsOf(record: LinkRecord | FactRecord): string[] {
  if (record.type === "link") return [record.from, record.to];
  return record.entry ? [record.entry] : [];
}

export function storeLink(store: Store, record: LinkRecord, changes: Changes): void {
  const [source, target] = endsOf(record).map((id) => entryIfStored(store, id));
  if (!source || !target || source.seq === target.seq) return;
  const sql = `SELECT 1 FROM links WHERE source = ?1 AND target = ?2 AND type = ?3
               UNION ALL SELECT 1 FROM links WHERE source = ?2 AND target = ?1 AND type = ?3 AND ?4`;
  const isKnown = store.value(sql, source.seq, target.seq, record.relation, isSymmetric(record.relation));
  if (isKnown && record.updated_at === undefined) return;
  const { link } = addLink(store, { ...record, source, target, type: record.relation });
  if (!isKnown) changes.links.push([link.source, link.target, link.type]);
}

/** Stores a fact, and returns the kinds of secret that were removed from it. */
export function storeFact(store: Store, record: FactRecord, project: number, changes: Changes): string[] {
  if (record.entry && store.value("SELECT 1 FROM tombstones WHERE id = ?", record.entry)) return [];
  const known = record.id ? factById(store, record.id) : undefined;
  const endsNow = known?.valid_to === null && typeof record.valid_to === "number";
  if (known && record.updated_at === undefined) {
    if (endsNow) changes.ended.push(invalidateFact(store, known, record.valid_to as number).id);
    return [];
  }
  const entry = record.entry ? entryIfStored(store, record.entry)?.seq : undefined;
  const { outcome, fact, redacted } = addFact(store, { ...record, project, entry });
  if (outcome === "created") changes.facts.push(fact.id);
  if (outcome === "updated" && endsNow) changes.ended.push(fact.id);
  return redacted;
}

function entryIfStored(store: Store, id: string): Entry | undefined {
  return hasEntry(store, id) ? requireEntry(store, id) : undefined;
}
