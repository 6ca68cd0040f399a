// Usage: ORT_DISABLE_TELEMETRY=1 bun scripts/bench/scan.ts --store PATH [--queries N] [--model NAME]
//
// A store keeps int8 vectors only, so FAISS searches those, widened to float32. To make the truth independent of that
// rounding, the entries behind its best passages are embedded again and ranked by their float vectors.
import { Database } from "bun:sqlite";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { SETTINGS } from "../../src/base/setting-table.ts";
import { findModel, type Model, modelKey } from "../../src/models/embed/models.ts";
import { countPassages } from "../../src/models/embed/quantise.ts";
import { VectorIndex } from "../../src/models/embed/vector-index.ts";
import { benchEmbedder, embedText } from "./embedding.ts";
import { askPeer } from "./python.ts";

const TOP = 10;
const SHORTLIST_PASSAGES = 200;
const SHORTLIST_ENTRIES = 25;

export interface ScanFigures {
  entries: number;
  passages: number;
  queries: number;
  loadMs: number;
  p50Ms: number;
  faissP50Ms: number;
  faissVersion: string;
  speedUp: number;
  /** The share of the true top 10 that our top 10 holds. */
  recall: number;
}

interface Row {
  text: string;
  data: Uint8Array;
}

interface FaissAnswer {
  milliseconds: number[];
  shortlists: number[][];
  version: string;
}

function readRows(store: string, model: Model): Row[] {
  using database = new Database(store, { readonly: true });
  const rows = database
    .query<Row, [string]>("SELECT text, data FROM entries JOIN vectors USING (hash) WHERE model = ? GROUP BY hash")
    .all(modelKey(model));
  if (rows.length === 0) throw new Error(`${store} holds no vectors of ${modelKey(model)}.`);
  return rows;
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

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
const dot = (a: Float32Array, b: Float32Array): number => a.reduce((sum, value, i) => sum + value * (b[i] ?? 0), 0);

export async function benchScan(options: { store: string; queries?: number; model?: string }): Promise<ScanFigures> {
  const model = findModel(options.model ?? SETTINGS.model.fallback);
  const embedder = await benchEmbedder(model);
  const rows = readRows(options.store, model);
  const queries = await Promise.all(sampleQueries(rows, options.queries ?? 100).map(embedder.embedQuery));

  const loadStart = performance.now();
  const index = new VectorIndex(model.dimensions);
  for (const [key, row] of rows.entries()) index.set(key, row.data);
  const loadMs = performance.now() - loadStart;

  const found = queries.map((query) => index.nearest(query, TOP).map((hit) => hit.key));
  const milliseconds = queries.map((query) => {
    const start = performance.now();
    index.nearest(query, TOP);
    return performance.now() - start;
  });
  const faiss = await askFaiss(rows, queries, model.dimensions);

  const owners = rows.flatMap((row, key) => Array<number>(countPassages(row.data, model.dimensions)).fill(key));
  let kept = 0;
  for (const [i, query] of queries.entries()) {
    const shortlist = [...new Set(faiss.shortlists[i]?.flatMap((passage) => owners[passage] ?? []))];
    const cosines = new Map<number, number>();
    for (const key of shortlist.slice(0, SHORTLIST_ENTRIES)) {
      const vectors = await embedText(embedder, rows[key]?.text ?? "");
      cosines.set(key, Math.max(...vectors.map((vector) => dot(query, vector))));
    }
    // Texts that differ only in case or spacing have the same vector, so a tie for the last place counts as kept.
    const lastPlace = [...cosines.values()].sort((a, b) => b - a)[TOP - 1] ?? -1;
    kept += found[i]?.filter((key) => (cosines.get(key) ?? -1) >= lastPlace).length ?? 0;
  }
  return {
    entries: rows.length,
    passages: owners.length,
    queries: queries.length,
    loadMs,
    p50Ms: median(milliseconds),
    faissP50Ms: median(faiss.milliseconds),
    faissVersion: faiss.version,
    speedUp: median(faiss.milliseconds) / median(milliseconds),
    recall: kept / (queries.length * TOP),
  };
}

if (import.meta.main) {
  const { values } = parseArgs({
    options: { store: { type: "string" }, queries: { type: "string", default: "100" }, model: { type: "string" } },
  });
  if (!values.store) throw new Error("Name a store with --store PATH.");
  const figures = await benchScan({ store: values.store, queries: Number(values.queries), model: values.model });
  console.log(JSON.stringify(figures, null, 2));
}
