import type { Holdings } from "../store/holdings.ts";

export const LLM_HOLDINGS: Holdings = {
  tables: ["llm_days", "llm_readings", "findings", "conflict_opinions", "distilled", "proposals"],
  purgeConversations(store, ids) {
    for (const table of ["distilled", "proposals"]) {
      store.run(`DELETE FROM ${table} WHERE conversation IN (SELECT value FROM json_each(?))`, JSON.stringify(ids));
    }
  },
};
