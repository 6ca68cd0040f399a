import { MAX_HITS } from "../../../../../base/limits.ts";
import type { EntryView } from "../../../../../operations/view.ts";
import { oneOf, type Params } from "../../core/route.ts";
import { type Query, useQuery } from "../../core/use-query.ts";
import { GROUP_LABELS, KIND_LABELS } from "../../entry/labels.ts";

export const PAGE_SIZE = 50;
export const RETIRED_LABELS = { archived: "Archived", superseded: "Superseded" };

export interface Entries {
  entries: EntryView[];
  /** How many entries there are on all pages. Absent for a search, which has no pages. */
  total?: number;
}

export function offsetOf({ offset }: Params): number {
  return Math.max(Number.parseInt(offset ?? "", 10) || 0, 0);
}

/** The search hits for the query in the URL, or if there is no query, a page of the newest entries. */
export function useEntries(params: Params): Query<Entries> {
  const query = params.q?.trim();
  const state = oneOf(RETIRED_LABELS, params.state);
  const kind = oneOf(KIND_LABELS, params.kind);
  const filter = {
    in: [oneOf(GROUP_LABELS, params.in) ?? "notes"],
    kind: kind && [kind],
    tags: params.tag ? [params.tag] : undefined,
    since: params.since,
    pinned: params.pinned ? true : undefined,
  };
  const limit = state ? MAX_HITS : PAGE_SIZE;
  const found = useQuery("search", query ? { query, ...filter, archived: state !== undefined, limit } : null);
  const listed = useQuery("list", query ? null : { ...filter, state, limit: PAGE_SIZE, offset: offsetOf(params) });
  if (!query) return { ...listed, notices: [] };
  const hits = found.data?.hits.filter((hit) => hit.state === (state ?? "active"));
  return { ...found, data: hits && { entries: hits } };
}
