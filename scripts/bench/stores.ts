import { Database } from "bun:sqlite";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { testModels } from "../../tests/support/models.ts";
import { endSandboxes, type Sandbox, sandbox } from "../../tests/support/sandbox.ts";
import { corpus } from "./corpus.ts";

/** Embedding thousands of notes takes minutes, so the benchmarks keep their vectors, which are keyed by text and model. */
const KEPT_VECTORS = join(import.meta.dir, "../../.cache/bench-vectors.sqlite3");

/** A temporary home with the model, removed with its worker when it goes out of scope. */
export async function benchHome(
  env: Record<string, string> = {},
  model?: string,
  executable?: string,
): Promise<Sandbox & AsyncDisposable> {
  await testModels(model);
  const chosen = model && { MOORLINE_MODEL: model };
  const box = await sandbox({ model: true, executable, env: { MOORLINE_IDLE_SECONDS: "300", ...chosen, ...env } });
  return {
    ...box,
    async [Symbol.asyncDispose]() {
      await endSandboxes();
      rmSync(box.root, { recursive: true, force: true });
    },
  };
}

/** Imports the lines through the executable, and returns once they are all embedded. */
export async function fill(box: Sandbox, lines: object[]): Promise<void> {
  await box.importLines(lines, [], { env: { MOORLINE_MODELS: join(box.root, "no-models") } });
  await embedAll(box);
}

export async function embedAll(box: Sandbox): Promise<void> {
  const ofNotes = "hash IN (SELECT hash FROM entries WHERE kind NOT IN ('message', 'diary', 'chunk'))";
  copyVectors(box, `INSERT OR IGNORE INTO vectors SELECT * FROM kept.vectors WHERE ${ofNotes}`);
  await box.json(["status", "--wait"]);
  copyVectors(box, `INSERT OR IGNORE INTO kept.vectors SELECT * FROM main.vectors WHERE ${ofNotes}`);
}

function copyVectors({ home }: Sandbox, sql: string): void {
  using db = new Database(join(home, "memory.sqlite3"));
  db.run("PRAGMA busy_timeout = 60000");
  db.run("ATTACH ? AS kept", [KEPT_VECTORS]);
  db.run("CREATE TABLE IF NOT EXISTS kept.vectors (hash INTEGER, model TEXT, data BLOB, PRIMARY KEY (hash, model))");
  db.run(sql);
}

/** Real prose and code in one project: one entry in ten is a note, the rest are turns of conversations. */
export function largeProject(size = 100_000): object[] {
  return corpus(size).map((block, index) =>
    index % 10 === 0 ? block : { ...block, session: `conversation-${Math.floor(index / 100)}` },
  );
}
