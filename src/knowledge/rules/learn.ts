import { derivedId } from "../../base/ids.ts";
import type { JobContext } from "../../store/db/jobs.ts";
import { readMeta, writeMeta } from "../../store/db/meta.ts";
import type { Store } from "../../store/db/store.ts";
import { GLOBAL } from "../../store/projects/projects.ts";
import { habitOf, type ReadRequests, type Request, recentRequests, requestsIn, type Said } from "./habits.ts";
import { keepRule } from "./keep.ts";
import { rulesStatedIn, tidyQuote } from "./stated.ts";

/** The key under which the `seq` of the last entry that was read is kept. */
const READ_UP_TO = "rules_read";
const ENTRIES_PER_STEP = 500;

/** Learns rules from the messages that were recorded since it last ran. */
export async function learnRules({ store, giveWay }: Pick<JobContext, "store" | "giveWay">): Promise<void> {
  const read: ReadRequests = new Map();
  while (store.writeDerived(() => learnSome(store, read))) await giveWay();
}

/** Returns false once there was nothing to read. */
function learnSome(store: Store, read: ReadRequests): boolean {
  const from = Number(readMeta(store, READ_UP_TO) ?? 0);
  const step = `SELECT max(seq) FROM (SELECT seq FROM entries WHERE seq > ? ORDER BY seq LIMIT ${ENTRIES_PER_STEP})`;
  const to = store.value<number>(step, from);
  if (!to) return false;
  // A subagent's prompts are an agent's words, and an imported chat has no row in `conversations`.
  const sql = `SELECT entries.id, entries.project, session, text, tags, created_at
               FROM entries CROSS JOIN conversations ON conversations.id = session
               WHERE seq > ? AND seq <= ? AND kind = 'message' AND speaker = 'user' AND state = 'active'
                 AND parent IS NULL AND NOT is_scripted AND entries.project != ${GLOBAL} ORDER BY created_at`;
  const recent = new Map<number, Request[]>();
  for (const message of store.all<Said & { tags: string }>(sql, from, to)) {
    const stated = rulesStatedIn(message.text, JSON.parse(message.tags));
    for (const [position, { sentence, quote, isEmphatic }] of stated.entries()) {
      if (repeatsAgent(store, message, sentence)) continue;
      keepRule(store, { id: derivedId("rule", message.id, position), message, quote, importance: isEmphatic ? 3 : 2 });
    }
    for (const request of stated.length > 0 ? [] : requestsIn(message).filter(({ manner }) => manner.length > 0)) {
      const requests = recent.getOrInsertComputed(message.project, (project) => recentRequests(store, project, read));
      keepHabit(store, habitOf(request, requests));
    }
  }
  writeMeta(store, READ_UP_TO, String(to));
  return true;
}

/** Whether the user only quoted what the agent had said. */
function repeatsAgent(store: Store, { session, created_at }: Said, sentence: string): boolean {
  const sql = `SELECT 1 FROM entries WHERE session = ? AND kind = 'message' AND speaker IN ('assistant', 'plan') AND created_at < ?
               AND instr(replace(replace(text, '*', ''), '\`', ''), ?) LIMIT 1`;
  return store.value(sql, session, created_at, sentence.replace(/[*`]/g, "")) === 1;
}

/** A habit is learnt once, whichever of its requests is quoted, so that forgetting it is for good. */
function keepHabit(store: Store, requests: Request[]): void {
  const ids = requests.map(({ message }) => derivedId("habit", message.id));
  const sql = "SELECT 1 FROM entries WHERE id = ?1 UNION ALL SELECT 1 FROM tombstones WHERE id = ?1";
  const [id] = ids;
  const [typical] = requests;
  if (!id || !typical || ids.some((each) => store.value(sql, each))) return;
  keepRule(store, {
    id,
    message: typical.message,
    quote: `Often asked: ${tidyQuote(typical.sentence)}`,
    importance: 3,
  });
}
