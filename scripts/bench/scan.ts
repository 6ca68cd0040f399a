// Usage: ORT_DISABLE_TELEMETRY=1 bun scripts/bench/scan.ts --home PATH [--queries N]
//
// The worker's scan of a store's largest shelf of conversations, beside FAISS's exact search of the same vectors.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { SemanticIndex } from "../../src/app/worker/semantic-index.ts";
import { SETTINGS } from "../../src/base/setting-table.ts";
import { findModel } from "../../src/models/embed/models.ts";
import { bestSimilarity, countPassages } from "../../src/models/embed/quantise.ts";
import { vectorKey } from "../../src/models/embed/spaces.ts";
import { openStore } from "../../src/store/db/store.ts";
import { benchEmbedder } from "./embedding.ts";
import { askPeer } from "./python.ts";
import { show } from "./report.ts";
import { percentile } from "./timing.ts";

const TOP = 10;
const SHORTLIST_PASSAGES = 200;

interface Row {
  seq: number;
  text: string;
  data: Uint8Array;
}

interface FaissAnswer {
  milliseconds: number[];
  shortlists: number[][];
  version: string;
}

/** Three to ten words from the middle of entries spread evenly over the store. */
function sampleQueries(rows: Row[], count: number): string[] {
  return Array.from({ length: count }, (_, i) => {
    const words = rows[Math.floor((i * rows.length) / count)]?.text.match(/\p{L}{2,}/gu) ?? [];
    const start = Math.floor(words.length / 3);
    return words.slice(start, start + 3 + (i % 8)).join(" ");
  });
}

async function askFaiss(rows: Row[], queries: Float32Array[], dimensions: number): Promise<FaissAnswer> {
  const folder = mkdtempSync(join(tmpdir(), "moorline-scan-"));
  try {
    const passages = join(folder, "passages");
    await Bun.write(passages, Buffer.concat(rows.map((row) => row.data)));
    const request = { passages, dimensions, top: TOP, shortlist: SHORTLIST_PASSAGES };
    return await askPeer("scan.py", { ...request, queries: queries.map((query) => [...query]) });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export async function benchScan(home: string, queryCount = 100): Promise<object> {
  const model = findModel(SETTINGS.model.fallback);
  const embedder = await benchEmbedder(model);
  using store = openStore(home, "read");
  const shelf = store.value<number>("SELECT seq FROM shelves WHERE grouping = 'sessions' ORDER BY entries DESC") ?? 0;
  const sql = "SELECT seq, text, data FROM entries JOIN vectors USING (hash) WHERE shelf = ? AND model = ?";
  const rows = store.all<Row>(sql, shelf, vectorKey(model, "words"));
  if (rows.length === 0) throw new Error(`${home} holds no conversations that ${model.name} has embedded.`);
  const semantic = new SemanticIndex(store, embedder);
  const queries: Float32Array[] = [];
  for (const text of sampleQueries(rows, queryCount)) {
    queries.push(await (await semantic.words()).embedQuery(text, await embedder.embedQuery(text)));
  }

  const index = semantic.shelf(shelf);
  const medianMs = (): number => {
    const times = queries.map((query) => {
      const start = performance.now();
      index.nearest(query, TOP);
      return performance.now() - start;
    });
    return percentile(times, 0.5);
  };
  // The first round reads most of its candidates' vectors from the store, and the second finds them in memory.
  const [readingMs, inMemoryMs] = [medianMs(), medianMs()];
  const faiss = await askFaiss(rows, queries, model.dimensions);
  const faissMs = percentile(faiss.milliseconds, 0.5);

  const owners = rows.flatMap((row) => Array<Row>(countPassages(row.data, model.dimensions)).fill(row));
  const kept = queries.flatMap((query, i) => {
    const last = [...new Set(faiss.shortlists[i]?.map((passage) => owners[passage]))][TOP - 1];
    // Texts with the same words have the same vector, so a tie for the last place counts as kept.
    const least = last ? bestSimilarity(query, last.data) - 1e-3 : -1;
    return index.nearest(query, TOP).filter(({ similarity }) => similarity >= least);
  });
  return {
    entries: rows.length,
    passages: owners.length,
    faiss: { version: faiss.version, ms: faissMs },
    reading: { ms: readingMs, speedUp: faissMs / readingMs },
    inMemory: { ms: inMemoryMs, speedUp: faissMs / inMemoryMs },
    recall: kept.length / (queries.length * TOP),
  };
}

if (import.meta.main) {
  const { values } = parseArgs({ options: { home: { type: "string" }, queries: { type: "string", default: "100" } } });
  if (!values.home) throw new Error("Name a store's folder with --home PATH.");
  show("scan", await benchScan(values.home, Number(values.queries)));
}
