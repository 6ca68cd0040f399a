import type { Store } from "../store/store.ts";
import type { Candidate } from "./candidates.ts";
import type { Query } from "./query.ts";

/** Adjusts the fused scores of the chunks among the candidates. */
export function rankCode(_store: Store, _query: Query, _candidates: Candidate[]): void {}
