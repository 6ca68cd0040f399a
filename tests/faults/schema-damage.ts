// Spoils the header and the schema's pages of a store that has no backup, and checks that `repair` loses nothing.
import { Database } from "bun:sqlite";
import { deepStrictEqual } from "node:assert";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { storePath } from "../../src/store/db/store.ts";
import { stopWorker } from "../../src/store/ipc/client.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { type Chance, chance, times } from "./chance.ts";
import { pagesOf, putAtRest } from "./damage.ts";
import { assertSound } from "./soundness.ts";

const PAGE = 4096;
const RELEASED = Bun.zstdDecompressSync(readFileSync(join(import.meta.dir, "../fixtures/stores/0.1.0/store.zst")));
/** What a repair must keep, and no worker changes. */
const TABLES = ["projects", "entries", "revisions", "links", "facts", "anchors", "archive", "injections", "tombstones"];

function place(box: Sandbox, bytes: Uint8Array) {
  rmSync(box.home, { recursive: true, force: true });
  // A worker that was still starting may have made the home again.
  mkdirSync(box.home, { mode: 0o700, recursive: true });
  writeFileSync(storePath(box.home), bytes);
}

async function addNotes(box: Sandbox) {
  const random = chance("schema");
  await box.importLines(times(300, (n) => ({ text: `note${n} ${random.words(60)}` })));
  await box.json(["fact", "add", "billing", "uses", "Postgres"]);
}

/** Each leaves its tables on other pages. */
export const ORIGINS: Record<string, (box: Sandbox) => Promise<unknown>> = {
  new: addNotes,
  released: async (box) => place(box, RELEASED),
  async upgraded(box) {
    place(box, RELEASED);
    await addNotes(box);
  },
  async restored(box) {
    await addNotes(box);
    place(box, readFileSync((await box.json(["backup"])).path));
  },
};

type Harm = (bytes: Buffer, pages: number[], random: Chance) => string;

function spoilByte(bytes: Buffer, at: number, random: Chance) {
  bytes[at] ^= random.pick([1 << random.below(8), 1 + random.below(255)]);
  return `byte ${at} set to ${bytes[at]}`;
}

/** Each says what it did. */
export const SCHEMA_HARMS: Record<string, Harm> = {
  "a byte of a definition"(bytes, pages, random) {
    const start = (random.pick(pages.slice(1)) - 1) * PAGE;
    const contentAt = bytes.readUInt16BE(start + 5);
    return spoilByte(bytes, start + contentAt + random.below(PAGE - contentAt), random);
  },
  "a root page's number"(bytes, _pages, random) {
    const { index } = random.pick([...bytes.toString("latin1").matchAll(/.CREATE (TABLE|INDEX)/gs)]);
    return spoilByte(bytes, index, random);
  },
  "a byte of the header": (bytes, _pages, random) => spoilByte(bytes, random.below(100), random),
  "a byte of a page's own header"(bytes, pages, random) {
    const page = random.pick(pages);
    return spoilByte(bytes, (page === 1 ? 100 : (page - 1) * PAGE) + random.below(24), random);
  },
  "a whole page"(bytes, pages, random) {
    const page = random.pick(pages);
    bytes.fill(random.pick([0, 0xee]), (page - 1) * PAGE, page * PAGE);
    return `page ${page} wiped`;
  },
};

function contents(box: Sandbox) {
  using db = new Database(storePath(box.home), { readonly: true });
  db.run("PRAGMA busy_timeout = 30000");
  const rows = (table: string) => db.query<Record<string, unknown>, []>(`SELECT * FROM ${table}`).all();
  return TABLES.map((table) => rows(table).flatMap(({ shelf, ...row }) => (row.kind === "chunk" ? [] : row)));
}

/** Gives how many trials needed a repair, and those that did not end with every row as it was. */
export async function sweepSchema(origin: string, harm: string, trials: number, seed: number) {
  const random = chance(`${origin} ${harm} ${seed}`);
  const env = { MOORLINE_AUTO_INDEX: "never", MOORLINE_IDLE_SECONDS: "1" };
  const source = await sandbox({ env });
  await ORIGINS[origin](source);
  const sound = readFileSync(await putAtRest(source));
  const pages = [1, ...pagesOf(source, "sqlite_schema")];
  await source.json(["list"]);
  const expected = contents(source);

  const outcome = { repaired: 0, failures: [] as string[] };
  for (let trial = 0; trial < trials; trial++) {
    const bytes = Buffer.from(sound);
    const done = SCHEMA_HARMS[harm](bytes, pages, random);
    // A home of its own, since the last trial's worker may still be starting, and would open this trial's file.
    const box = await sandbox({ env });
    place(box, bytes);
    try {
      const { repaired, lost = 0, damaged_tables = [] } = await box.json(["repair", "--yes"]);
      outcome.repaired += Number(repaired);
      deepStrictEqual({ lost, damaged_tables }, { lost: 0, damaged_tables: [] });
      deepStrictEqual(contents(box), expected);
      await box.json(["remember", "written afterwards"]);
      assertSound(box, ["written afterwards"]);
    } catch (error) {
      outcome.failures.push(`${done}: ${String(error).slice(0, 300)}`);
    }
    await stopWorker(box.home);
    rmSync(box.home, { recursive: true, force: true });
  }
  return outcome;
}
