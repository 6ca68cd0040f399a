// Plain BM25 over what the person and the agent wrote. It has no brief, and fills the whole budget at every prompt.
import { Database } from "bun:sqlite";
import { homedir } from "node:os";
import { join } from "node:path";
import { STOP_WORDS } from "../../../src/store/indexes/stop-words.ts";
import { standIn } from "./stand-in.ts";

/** More excerpts than the scorer reads. */
const INJECTED_HITS = 30;
/** The most that FTS5 gives. */
const EXCERPT_WORDS = 64;

interface Row {
  isMeta?: boolean;
  message?: { content?: string | { type: string; text?: string }[] };
}

using db = new Database(join(homedir(), "bm25.sqlite3"));
db.run("CREATE VIRTUAL TABLE IF NOT EXISTS messages USING fts5(text, tokenize='porter unicode61')");

function textOf({ isMeta, message }: Row): string {
  const content = (!isMeta && message?.content) || "";
  return typeof content === "string" ? content : content.flatMap(({ text }) => text ?? []).join("\n");
}

async function load(): Promise<void> {
  const paths = new Bun.Glob("**/*.jsonl").scanSync({ cwd: join(homedir(), ".claude/projects"), absolute: true });
  // A resumed conversation repeats its messages, and repeats would waste the budget.
  const texts = new Set<string>();
  for (const path of [...paths].sort()) {
    for (const row of Bun.JSONL.parse(await Bun.file(path).text()) as Row[]) texts.add(textOf(row));
  }
  texts.delete("");
  db.run("INSERT INTO messages SELECT value FROM json_each(?)", [JSON.stringify([...texts])]);
}

async function search(query: string, limit: number): Promise<string> {
  const words = new Set(query.toLowerCase().match(/[\p{L}\p{N}_]+/gu)).difference(STOP_WORDS);
  if (words.size === 0) return "";
  return db
    .query(`SELECT snippet(messages, 0, '', '', '…', ${EXCERPT_WORDS}) FROM messages(?) ORDER BY rank LIMIT ?`)
    .values([...words].map((word) => `"${word}"`).join(" OR "), limit)
    .map(([excerpt]) => String(excerpt).replace(/\s+/g, " "))
    .join("\n");
}

await standIn(
  {
    load,
    search,
    hook: ({ prompt, tool_input, error }) => search([prompt, tool_input?.command, error].join(" "), INJECTED_HITS),
  },
  Bun.argv.slice(2),
);
