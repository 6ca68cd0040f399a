import { isoTime } from "../../base/time.ts";
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import { parseFacts } from "../sessions/ledger-facts.ts";
import type { Anchor } from "./anchors.ts";
import { gitList } from "./git.ts";

const MOST = { commits: 10, paths: 200 };

export interface Commit {
  commit: string;
  author: string;
  /** The day in the committer's zone. */
  date: string;
  committed_at: string;
  subject: string;
}

/** The latest commits of this branch that touched what a note cites since it was anchored, newest first. */
export async function commitsSince({ commit, anchored_at, claims }: Anchor, checkout: Checkout): Promise<Commit[]> {
  const paths = [...new Set(claims.flatMap(({ targets }) => targets.map(({ path }) => path)))].slice(0, MOST.paths);
  if (!checkout.git || paths.length === 0) return [];
  const list = (range: string[]): Promise<string[] | undefined> =>
    gitList(checkout, [
      "rev-list",
      `--max-count=${MOST.commits}`,
      "--format=%x00%H%x00%an%x00%cs%x00%ct%x00%s",
      ...range,
      "--",
      ...paths,
    ]);
  // If this clone lacks the anchor's commit, the anchor's time is used.
  const lines =
    (commit && (await list([`${commit}..HEAD`]))) ||
    (await list([`--max-age=${Math.floor(anchored_at / 1000)}`, "HEAD"]));
  return (lines ?? [])
    .filter((line) => line.startsWith("\0"))
    .map((line) => {
      const [, commit = "", author = "", date = "", seconds, subject = ""] = line.split("\0");
      return { commit, author, date, committed_at: isoTime(Number(seconds) * 1000), subject };
    });
}

/**
 * The conversation that saved a note. The MCP server is not told which conversation calls it, so this looks for the one
 * whose ledger lists the note.
 */
export function conversationOf(store: Store, { id, session }: Entry): string | null {
  const sql = "SELECT id, ledger FROM conversations WHERE instr(ledger, ?) ORDER BY first_at";
  const saved = ({ ledger }: { ledger: string }): boolean => parseFacts(ledger).notes.some(({ from }) => from === id);
  return session ?? store.all<{ id: string; ledger: string }>(sql, id).find(saved)?.id ?? null;
}
