import { Database } from "bun:sqlite";
import { dirname, join } from "node:path";
import { codeOf, UserError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { readMeta } from "../../store/db/meta.ts";
import type { Store } from "../../store/db/store.ts";
import { setWritingPlace } from "../../store/projects/written-in.ts";
import { purgeEntries } from "../purge/purge.ts";
import { dropSyncCache, useSyncCache } from "../purge/sync-cache.ts";
import { Clone } from "./clone.ts";
import { recordUnrevised } from "./outgoing.ts";
import { Round } from "./round.ts";

const MAX_ROUNDS = 8;
const RECORD = /^(?:entries|links|facts|purged)\//;

/** The counts are of entries, links, facts and purges. */
export interface Synced {
  received: number;
  sent: number;
  /** The entries and facts that were destroyed here because another machine purged them. */
  purged: number;
  skipped: { path: string; message: string }[];
}

/** Leaves the store and the remote holding the same authored entries, links and facts. */
export function syncWith(store: Store, remote: string, progress: (message: string) => void): Synced {
  const home = dirname(store.path);
  using _lock = takeSyncLock(home);
  using _cache = useSyncCache(home);
  // What arrives was written on another machine, not in the checkout that this runs in.
  setWritingPlace(store, undefined);
  recordUnrevised(store);
  const received = new Set<string>();
  let purged = 0;
  for (let tries = 0; tries < MAX_ROUNDS; tries++) {
    const clone = new Clone(home, remote);
    const round = new Round(store, clone, progress);
    let sent: string[] | undefined;
    try {
      const changes = round.exchange();
      const message = `Sync from ${shortId(readMeta(store, "device") ?? "")}`;
      if (changes.size === 0 || clone.push(changes, message)) {
        sent = [...changes].flatMap(([path, text]) => (text !== null && RECORD.test(path) ? path : []));
      }
    } finally {
      // Purges are applied last, since they drop the clone, and are applied even if the push failed.
      if (round.holdsPurged) dropSyncCache(home);
      purged += followPurges(store, round.purgedElsewhere);
    }
    for (const path of round.received) received.add(path);
    const skipped = [...round.skipped].map(([path, message]) => ({ path, message }));
    if (sent) return { received: received.size, sent: sent.length, purged, skipped };
  }
  throw new UserError("Other machines kept changing the remote, so nothing was sent. Sync again in a moment.");
}

function followPurges(store: Store, ids: string[]): number {
  const among = "id IN (SELECT value FROM json_each(?))";
  const given = JSON.stringify(ids);
  const seqs = store.column<number>(
    `SELECT seq FROM entries WHERE ${among} AND shared IS NULL AND kind != 'chunk'`,
    given,
  );
  const facts = store.write(() => {
    const sql = `INSERT INTO tombstones SELECT value, 0, ? FROM json_each(?)
                 WHERE NOT EXISTS (SELECT 1 FROM tombstones WHERE tombstones.id = value)`;
    store.run(sql, Date.now(), given);
    return store.column(`DELETE FROM facts WHERE ${among} RETURNING id`, given).length;
  });
  if (seqs.length + facts === 0) return 0;
  purgeEntries(store, seqs);
  return seqs.length + facts;
}

/** The lock is an open SQLite transaction, which the system releases however the process ends. */
function takeSyncLock(home: string): Database {
  const lock = new Database(join(home, "sync.lock"), { create: true });
  try {
    lock.run("PRAGMA busy_timeout = 30000; PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return lock;
  } catch (error) {
    lock.close();
    if (!codeOf(error).startsWith("SQLITE_BUSY")) throw error;
    throw new UserError("Another sync is running on this machine. Wait for it to end.");
  }
}
