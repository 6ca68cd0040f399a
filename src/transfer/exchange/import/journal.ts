import { randomId } from "../../../base/ids.ts";
import type { Store } from "../../../store/db/store.ts";

/** What one batch changed. */
export interface Changes {
  /** The `seq` of each new entry. */
  entries: number[];
  /** An entry's `seq`, and the number of the revision that was added to it. */
  revised: [number, number][];
  /** The id of each entry that was moved, and the name of the project that it left. */
  moved: [string, string][];
  /** The ends and the type of each new link. */
  links: [number, number, string][];
  /** The ids of new facts, and of known ones that the source had ended. */
  facts: string[];
  ended: string[];
}

/** What is imported: a source's name, and its path or `-`. */
export interface ImportOrigin {
  source: string;
  path: string;
}

export function noChanges(): Changes {
  return { entries: [], revised: [], moved: [], links: [], facts: [], ended: [] };
}

/** Records what an import changes. An interrupted import resumes under its id, so that it is undone as a whole. */
export class Journal {
  #run: { seq: number; id: string } | undefined;

  constructor(
    private readonly store: Store,
    private readonly origin: ImportOrigin,
  ) {
    const sql = "SELECT seq, id FROM imports WHERE source = ? AND path = ? AND path != '-' AND NOT finished";
    this.#run = store.get(sql, origin.source, origin.path);
  }

  /** The import's id, which is undefined until something has changed. */
  get id(): string | undefined {
    return this.#run?.id;
  }

  /** Must run in the batch's transaction. */
  note(changes: Changes): void {
    if (Object.values(changes).every((list) => list.length === 0)) return;
    this.#run ??= this.#begin();
    this.store.run("INSERT INTO import_batches VALUES (?, ?, ?)", this.#run.seq, Date.now(), JSON.stringify(changes));
  }

  finish(): void {
    const seq = this.#run?.seq;
    if (seq) this.store.write(() => this.store.run("UPDATE imports SET finished = 1 WHERE seq = ?", seq));
  }

  #begin(): { seq: number; id: string } {
    const id = randomId();
    const sql = "INSERT INTO imports (id, source, path, started_at) VALUES (?, ?, ?, ?)";
    return { id, seq: this.store.run(sql, id, this.origin.source, this.origin.path, Date.now()).seq };
  }
}
