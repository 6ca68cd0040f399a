import type { Store } from "../db/store.ts";
import type { Entry } from "./entry.ts";
import { revisionsOf } from "./revisions.ts";
import { hashOf } from "./rows.ts";

/** Each text that the entry has had, with its hash, ending with the present one. */
export function wordingsOf(store: Store, entry: Entry): { text: string; hash: number }[] {
  const contents = [...revisionsOf(store, entry).map(({ content }) => ({ ...entry, ...content })), entry];
  return contents.map((content) => ({ text: content.text, hash: hashOf(content) }));
}
