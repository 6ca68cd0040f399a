import { contentHash } from "../../../base/ids.ts";
import { PART_CHARS, partId } from "../../../base/parts.ts";
import type { Store } from "../../../store/db/store.ts";
import { hasEntry } from "../../../store/entries/lookup.ts";
import type {
  EntryRecord,
  FactRecord,
  ImportRecord,
  LinkRecord,
  RecordLocation,
  Unit,
  Units,
} from "../import-record.ts";
import { HiddenInChats } from "./hidden-in-chats.ts";
import { type Changes, type ImportOrigin, Journal, noChanges } from "./journal.ts";
import { type OwnerOptions, Owners } from "./owners.ts";
import { type Incoming, Preparer } from "./prepare.ts";
import { rehearse } from "./rehearse.ts";
import { emptyReport, type ImportReport, tryRecord, warnerFor } from "./report.ts";
import { planEntries, storeEntries } from "./store-entries.ts";
import { endsOf, storeFact, storeLink } from "./store-graph.ts";
import { type StrayEntry, Strays } from "./strays.ts";

/** A batch is one transaction, short enough that a save from another process barely waits. */
const BATCH = { records: 250, chars: 400_000 };

export interface PipelineOptions extends OwnerOptions {
  since?: number;
  /** Called after each batch's worth of records. */
  onProgress?(report: ImportReport): void;
}

interface Relation {
  record: LinkRecord | FactRecord;
  place: RecordLocation;
  project: number;
}

interface Batch {
  entries: Incoming[];
  relations: Relation[];
  strays: StrayEntry[];
  records: number;
  chars: number;
}

const emptyBatch = (): Batch => ({ entries: [], relations: [], strays: [], records: 0, chars: 0 });

/** Streams a source into the store. A bad record is reported and the rest go on; a second run adds nothing. */
export async function importUnits(
  store: Store,
  origin: ImportOrigin,
  units: Units,
  options: PipelineOptions,
): Promise<ImportReport> {
  const pipeline = new Pipeline(store, origin, options);
  for await (const unit of units) pipeline.take(unit);
  return pipeline.finish();
}

class Pipeline {
  readonly #report: ImportReport;
  readonly #journal: Journal;
  readonly #owners: Owners;
  readonly #preparer: Preparer;
  readonly #strays: Strays;
  readonly #hidden = new HiddenInChats();
  readonly #projects = new Map<string, number>();
  /** In a dry run, the entries that would be in the store by now. */
  readonly #dryRunEntries = new Set<number>();
  /** Links and facts whose entries have not come yet. */
  readonly #waiting: Relation[] = [];
  #batch = emptyBatch();

  constructor(
    private readonly store: Store,
    origin: ImportOrigin,
    private readonly options: PipelineOptions,
  ) {
    this.#report = emptyReport(origin, options.dryRun ?? false);
    this.#journal = new Journal(store, origin);
    this.#owners = new Owners(store, options);
    this.#preparer = new Preparer(this.#owners);
    this.#strays = new Strays(store, this.#owners);
  }

  take({ place, read }: Unit): void {
    const records = tryRecord(this.#report, place, () => read(warnerFor(this.#report, place))) ?? [];
    for (const record of records) this.#hidden.learn(record);
    for (const record of records) {
      if (isBefore(record, this.options.since)) this.#report.older++;
      else tryRecord(this.#report, place, () => this.#add(record, place));
      if (++this.#batch.records >= BATCH.records || this.#batch.chars >= BATCH.chars) this.#flush();
    }
  }

  async finish(): Promise<ImportReport> {
    this.#flush();
    while (this.#waiting.length > 0) {
      this.#store({ ...emptyBatch(), relations: this.#waiting.splice(0, BATCH.records) }, true);
    }
    if (!this.options.dryRun) {
      await this.#hidden.sweep(this.store);
      this.#strays.finish();
      this.#journal.finish();
    }
    return {
      ...this.#report,
      id: this.options.dryRun ? null : (this.#journal.id ?? null),
      projects: [...this.#projects].map(([name, entries]) => ({ name, entries })).sort((a, b) => b.entries - a.entries),
      redacted: [...this.#preparer.redacted],
    };
  }

  #add(record: ImportRecord, place: RecordLocation): void {
    if (record.type !== "entry") {
      this.#batch.relations.push({ record, place, project: record.type === "fact" ? this.#owners.of(record).seq : 0 });
    } else if (record.id !== undefined && this.#isStoredTurn(record.id, record)) {
      this.#report.skipped++;
      this.#batch.strays.push(...this.#strays.find(record.id, record));
    } else if (record.id !== undefined && record.mirrored === "state") {
      // A long text was stored in parts.
      for (let part = 0; hasEntry(this.store, partId(record.id, part)); part++) {
        this.#batch.entries.push(...this.#preparer.prepare({ ...record, id: partId(record.id, part) }));
      }
    } else {
      for (const entry of this.#preparer.prepare(record)) {
        const duplicates = this.#strays.findDuplicate(entry, record);
        this.#batch.strays.push(...duplicates, ...this.#strays.find(entry.draft.id, record));
        if (duplicates.length > 0) this.#report.skipped++;
        else this.#batch.entries.push(entry);
      }
      this.#batch.chars += record.text.length;
    }
  }

  /** True for a message that is already stored. Messages never change, so a resumed import can skip it. */
  #isStoredTurn(id: string, { kind, text }: EntryRecord): boolean {
    return kind === "message" && text.length < PART_CHARS && hasEntry(this.store, id);
  }

  #flush(): void {
    const batch = { ...this.#batch, entries: this.#batch.entries.map((each) => this.#hidden.hide(each)) };
    this.#batch = emptyBatch();
    if (batch.entries.length + batch.relations.length + batch.strays.length > 0) this.#store(batch, false);
    this.options.onProgress?.(this.#report);
  }

  #store({ entries, relations, strays }: Batch, isLast: boolean): void {
    const { store, options } = this;
    const changes = noChanges();
    const relateAll = (): void => {
      for (const each of relations) tryRecord(this.#report, each.place, () => this.#relate(each, changes, isLast));
    };
    const plan = options.dryRun
      ? planEntries(
          store,
          entries.filter(({ draft }) => !this.#isDryRunEntry(draft.id)),
        )
      : store.write(() => {
          changes.moved = this.#strays.move(strays);
          const plan = planEntries(store, entries);
          Object.assign(changes, storeEntries(store, plan));
          relateAll();
          this.#journal.note(changes);
          return plan;
        });
    for (const { draft, destination } of plan.fresh) {
      if (options.dryRun) this.#dryRunEntries.add(contentHash(draft.id));
      this.#projects.set(destination.name, (this.#projects.get(destination.name) ?? 0) + 1);
    }
    if (options.dryRun && relations.length > 0) rehearse(store, relateAll);
    this.#report.imported += plan.fresh.length;
    this.#report.revised += plan.changed.length + changes.ended.length;
    this.#report.skipped += entries.length - plan.fresh.length - plan.changed.length;
    this.#report.moved += strays.length;
    this.#report.links += changes.links.length;
    this.#report.facts += changes.facts.length;
  }

  #relate(relation: Relation, changes: Changes, isLast: boolean): void {
    const { record, project } = relation;
    const absent = endsOf(record).filter((id) => !hasEntry(this.store, id));
    const isReady = absent.every((id) => this.#isDryRunEntry(id));
    if (!isReady && !isLast) this.#waiting.push(relation);
    else if (record.type === "fact") {
      for (const kind of storeFact(this.store, record, project, changes)) this.#preparer.redacted.add(kind);
    } else if (absent.length === 0) storeLink(this.store, record, changes);
    else if (isReady) this.#report.links++;
  }

  #isDryRunEntry(id: string): boolean {
    return this.#dryRunEntries.has(contentHash(id));
  }
}

/** True if the record is older than `since`. A link never is, since it only joins entries that were imported. */
function isBefore(record: ImportRecord, since: number | undefined): boolean {
  const changed = record.updated_at ?? record.created_at;
  return record.type !== "link" && since !== undefined && changed !== undefined && changed < since;
}
