import type { Store } from "./store.ts";

export function readMeta(store: Store, key: string): string | undefined {
  return store.value("SELECT value FROM meta WHERE key = ?", key);
}

export function writeMeta(store: Store, key: string, value: string): void {
  store.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value);
}
