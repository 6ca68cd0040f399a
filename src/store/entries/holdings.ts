import type { Holdings } from "../db/holdings.ts";

export const ENTRY_HOLDINGS: Holdings = {
  tables: [
    "meta",
    "jobs",
    "entries",
    "revisions",
    "tombstones",
    "shelves",
    "keywords",
    "keyword_postings",
    "vectors",
    "vector_signs",
  ],
  move(store, { from, part }) {
    if (!part) store.run("DELETE FROM shelves WHERE project = ?", from);
  },
};
