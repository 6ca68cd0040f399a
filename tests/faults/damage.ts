// Ways to spoil a store's file.
import { deepStrictEqual } from "node:assert";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { sideFiles } from "../../src/store/db/files.ts";
import { storePath } from "../../src/store/db/store.ts";
import { stopWorker } from "../../src/store/ipc/client.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { type Chance, chance, times } from "./chance.ts";

const PAGE = 4096;

/** Leaves the whole store in its one file, and gives that. */
export async function putAtRest(box: Sandbox) {
  await stopWorker(box.home);
  box.sql("PRAGMA wal_checkpoint(TRUNCATE)");
  for (const file of sideFiles(storePath(box.home))) rmSync(file);
  return storePath(box.home);
}

/** The leaves of a table or an index, in order. */
export function pagesOf(box: Sandbox, name: string) {
  return box.sql(`SELECT pageno FROM dbstat WHERE name = '${name}' AND pagetype = 'leaf'`).flat() as number[];
}

export function edit(path: string, change: (bytes: Buffer) => Uint8Array) {
  writeFileSync(path, change(readFileSync(path)));
}

export function spoilPages(path: string, pages: number[]) {
  edit(path, (bytes) => pages.reduce((spoilt, page) => spoilt.fill(0xee, (page - 1) * PAGE, page * PAGE), bytes));
}

const HARMS = [
  (bytes: Buffer, random: Chance) => bytes.subarray(0, random.below(bytes.length)),
  (bytes: Buffer, random: Chance) => {
    for (const _ of Array(1 + random.below(40))) bytes[random.below(bytes.length)] ^= 1 << random.below(8);
    return bytes;
  },
  (bytes: Buffer, random: Chance) => {
    const start = random.below(bytes.length / PAGE) * PAGE;
    return bytes.fill(random.pick([0, 0xff]), start, Math.min(bytes.length, start + PAGE * (1 + random.below(8))));
  },
];

/**
 * Harms copies of a store, half of whose notes are in a backup. Afterwards the backup's notes are all there, no text
 * is altered without a word, and the store works.
 */
export async function damageRepeatedly(rounds: number, seed: number) {
  const random = chance(`damage ${seed}`);
  const sound = await sandbox();
  const [early, late] = ["early", "late"].map((label) => times(300, (n) => `${label}${n} ${random.words(60)}`));
  await sound.importLines(
    early.map((text) => ({ text })),
    ["--global"],
  );
  await sound.json(["backup"]);
  await sound.importLines(
    late.map((text) => ({ text })),
    ["--global"],
  );
  await putAtRest(sound);

  const total = { repaired: 0, lateNotes: 0, lateNotesKept: 0 };
  for (let round = 0; round < rounds; round++) {
    const box = await sandbox();
    cpSync(sound.home, box.home, { recursive: true });
    edit(storePath(box.home), (bytes) => HARMS[round % HARMS.length](bytes, random));
    const { repaired, doubtful = [] } = await box.json(["repair", "--yes"]);

    const { stdout, stderr } = await box.run(["export", "--all"]);
    const entries = stdout.split("\n").flatMap((line) => (line.includes('"text"') ? JSON.parse(line) : []));
    const texts = new Set(entries.map(({ text }) => text));
    const vouchedFor = new Set(entries.flatMap(({ id, text }) => (doubtful.includes(id) ? [] : text)));
    const outcome = {
      missing: [...new Set(early).difference(texts)].slice(0, 3),
      altered: [...vouchedFor.difference(new Set([...early, ...late]))].slice(0, 3),
      integrity: box.sql("PRAGMA integrity_check").flat(),
    };
    deepStrictEqual(
      outcome,
      { missing: [], altered: [], integrity: ["ok"] },
      `round ${round}: ${JSON.stringify(outcome)} ${stderr}`,
    );
    await box.json(["remember", "written afterwards"]);
    deepStrictEqual(await box.found("afterwards"), ["written afterwards"]);
    await stopWorker(box.home);
    total.repaired += Number(repaired);
    total.lateNotes += late.length;
    total.lateNotesKept += new Set(late).intersection(texts).size;
  }
  return total;
}
