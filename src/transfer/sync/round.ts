import { UserError } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import type { Store } from "../../store/db/store.ts";
import { FORMAT_VERSION } from "../exchange/fields.ts";
import { parseLine } from "../exchange/line.ts";
import { type Blob, blobIdOf, type Changes, type Clone } from "./clone.ts";
import { receive } from "./incoming.ts";
import { FORMAT, type RemoteFile, remoteFiles } from "./layout.ts";
import { outgoingFiles, type RemoteState } from "./outgoing.ts";
import { matchProjects, parseProject } from "./projects.ts";
import { followSplits } from "./splits.ts";

const MAX_FILE_BYTES = 64 * 1024 * 1024;
/** The size of a batch, which is read with one call of git and stored in one transaction. */
const BATCH = { files: 250, bytes: 4 * 1024 * 1024 };
/** Entries are received first, since links and facts refer to them. */
const ORDER = ["entries", "links", "facts"] as const;

/**
 * One exchange with the remote as it stands. Nothing is remembered between two: whatever differs is merged into the
 * store, and whatever then still differs is sent. So a crash, a restored backup or a new remote needs no repair.
 */
export class Round {
  /** The paths that changed the store. */
  readonly received: string[] = [];
  /** The files that could not be read, with the reason. They are left as they are. */
  readonly skipped = new Map<string, string>();
  /** The ids that other machines have purged. */
  readonly purgedElsewhere: string[];
  readonly #remote: RemoteState;
  readonly #blobs: Map<string, string>;
  /** The files that hold something purged. */
  readonly #purgedFiles: Set<RemoteFile>;

  constructor(
    private readonly store: Store,
    private readonly clone: Clone,
    private readonly progress: (message: string) => void,
  ) {
    const tree = clone.fetch();
    this.#blobs = new Map(tree.entries().map(([path, { id }]) => [path, id]));
    if (tree.size > 0) refuseOtherFormat(clone, tree.get(FORMAT.path));
    const files = remoteFiles(tree);
    this.purgedElsewhere = files.flatMap(({ type, id }) => (type === "purged" ? id : []));
    const purged = new Set([...this.purgedElsewhere, ...store.column<string>("SELECT id FROM tombstones")]);
    this.#remote = { files, purged, projects: new Map(), misfiled: new Set() };
    this.#purgedFiles = new Set(
      files.filter(({ type, id, to = id }) => type !== "purged" && (purged.has(id) || purged.has(to))),
    );
  }

  /** Whether the clone now holds text that was purged. */
  get holdsPurged(): boolean {
    return this.#purgedFiles.size > 0;
  }

  /** Merges the remote into the store, and gives what the remote then lacks. */
  exchange(): Changes {
    const { store } = this;
    const live = this.#remote.files.filter((file) => !this.#purgedFiles.has(file));
    const byType = Map.groupBy(live, ({ type }) => type);
    this.#readEach(byType.get("projects") ?? [], ({ id }, text) => this.#remote.projects.set(id, parseProject(text)));
    const projects = store.write(() => matchProjects(store, this.#remote.projects, live));
    const { misfiled, moved } = store.write(() => followSplits(store, live, this.#remote.projects, projects));
    this.#remote.misfiled = misfiled;
    this.received.push(...moved);

    const { changes, equal } = this.#compare();
    const differing = ORDER.flatMap((type) => byType.get(type) ?? []).filter(({ path }) => !equal.has(path));
    this.#readEach(differing, (file, text) => {
      const record = parseLine(text);
      if (record.type === "fact" && this.#remote.purged.has(record.entry ?? "")) this.#purgedFiles.add(file);
      else if (receive(store, file, record, projects.get(file.owner ?? ""))) this.received.push(file.path);
    });
    return this.#withPurges(this.received.length > 0 ? this.#compare().changes : changes);
  }

  #compare(): { changes: Changes; equal: Set<string> } {
    const changes = new Map<string, string>();
    const equal = new Set<string>();
    for (const [path, text] of outgoingFiles(this.store, this.#remote)) {
      if (blobIdOf(text) === this.#blobs.get(path)) equal.add(path);
      else changes.set(path, text);
      this.progress(`${count(equal.size + changes.size, "record")} compared`);
    }
    return { changes, equal };
  }

  /**
   * Adds deletions, and leaves skipped files alone. A purge sends only the id, and only for records that the remote
   * holds.
   */
  #withPurges(changes: Changes): Changes {
    for (const { path } of this.#remote.misfiled) changes.set(path, null);
    for (const path of this.skipped.keys()) changes.delete(path);
    for (const { type, path, id } of this.#purgedFiles) {
      changes.set(path, null);
      if (type !== "links") changes.set(`purged/${id}`, "");
    }
    return changes;
  }

  #readEach(files: RemoteFile[], take: (file: RemoteFile, text: string) => void): void {
    const isTooLarge = ({ blob }: RemoteFile): boolean => blob.bytes > MAX_FILE_BYTES;
    for (const { path } of files.filter(isTooLarge)) this.skipped.set(path, `It is over ${MAX_FILE_BYTES >> 20} MB.`);
    let done = 0;
    for (const batch of batchesOf(files.filter((file) => !isTooLarge(file)))) {
      const texts = this.clone.read(batch.map(({ blob }) => blob));
      this.store.write(() => {
        for (const [index, file] of batch.entries()) {
          try {
            take(file, texts[index] ?? "");
          } catch (error) {
            if (!(error instanceof UserError)) throw error;
            this.skipped.set(file.path, error.message);
          }
        }
      });
      done += batch.length;
      this.progress(`${done} of ${files.length} records received`);
    }
  }
}

function refuseOtherFormat(clone: Clone, mark: Blob | undefined): void {
  const version = mark && mark.bytes < 16 ? Number(clone.read([mark])[0]) : Number.NaN;
  if (version === FORMAT_VERSION) return;
  throw new UserError(
    version > FORMAT_VERSION
      ? `The remote is in format ${version}, from a newer Moorline; this one reads format ${FORMAT_VERSION}. Upgrade Moorline. Nothing was changed.`
      : "The remote has a `moorline` branch that sync did not make, so it is left alone. Name another remote.",
  );
}

function* batchesOf(files: RemoteFile[]): Generator<RemoteFile[]> {
  let batch = [] as RemoteFile[];
  let bytes = 0;
  for (const file of files) {
    batch.push(file);
    bytes += file.blob.bytes;
    if (batch.length < BATCH.files && bytes < BATCH.bytes) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  if (batch.length > 0) yield batch;
}
