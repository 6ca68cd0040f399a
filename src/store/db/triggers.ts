import type { Store } from "./store.ts";

/** Runs `change` with no triggers, for copying rows whose triggers have fired already. It must run in a transaction. */
export function withoutTriggers<Result>(store: Store, change: () => Result): Result {
  const triggers = store.all<{ name: string; sql: string }>("SELECT * FROM main.sqlite_master WHERE type = 'trigger'");
  for (const { name } of triggers) store.db.run(`DROP TRIGGER main."${name}"`);
  const result = change();
  for (const { sql } of triggers) store.db.run(sql);
  return result;
}
