import { basename, dirname, join, resolve } from "node:path";
import { readLongMemEval } from "./longmemeval.ts";

export interface Turn {
  scope: string;
  id: string;
  text: string;
  time: string | null;
  session: string;
  speaker: string;
}

export interface Question {
  scope: string;
  id: string;
  query: string;
  /** The ids of the turns that hold the answer. */
  relevant: string[];
}

export interface EvalSet {
  name: string;
  turns: Turn[];
  questions: Question[];
}

export async function readJsonLines<Row>(path: string): Promise<Row[]> {
  const plain = Bun.file(path);
  const bytes = (await plain.exists()) ? await plain.bytes() : Bun.gunzipSync(await Bun.file(`${path}.gz`).bytes());
  return Bun.JSONL.parse(new TextDecoder().decode(bytes)) as Row[];
}

/** A folder with `corpus.jsonl` (or `.gz`) and `queries.jsonl`. */
export async function readEvalSet(folder: string, name: string): Promise<EvalSet> {
  const turns = await readJsonLines<Turn>(join(folder, name, "corpus.jsonl"));
  return { name, turns, questions: await readJsonLines<Question>(join(folder, name, "queries.jsonl")) };
}

/** Each path is a set's folder, a folder of sets, or a file in LongMemEval's format. */
export async function* readEvalSets(paths: string[]): AsyncGenerator<EvalSet> {
  for (const path of paths) {
    if (path.endsWith(".json")) {
      yield await readLongMemEval(path);
      continue;
    }
    const corpora = [...new Bun.Glob("**/corpus.jsonl*").scanSync(path)].sort();
    if (corpora.length === 0) throw new Error(`${path} holds no corpus.jsonl.`);
    for (const folder of corpora.map((corpus) => resolve(path, dirname(corpus)))) {
      yield await readEvalSet(dirname(folder), basename(folder));
    }
  }
}

/** The project that holds one scope of a set, since each scope is searched by itself. */
export function projectOf({ name }: EvalSet, scope: string): string {
  return `${name}-${scope}`.replace(/[^\w-]/g, "-");
}

/** A turn's id travels as its `source`, which comes back in hits. */
export function importLinesOf(set: EvalSet): object[] {
  return set.turns.map(({ scope, id, text, time, session, speaker }) => ({
    text,
    session,
    speaker,
    source: id,
    created_at: time,
    project: projectOf(set, scope),
  }));
}
