import type { Settings } from "../base/settings.ts";
import { groupOf } from "../memory/entry.ts";
import type { Checkout } from "../project/checkout.ts";
import { GLOBAL, type Project } from "../project/projects.ts";
import { search } from "../search/search.ts";
import type { Store } from "../store/store.ts";
import { verdictsFor } from "../verify/verdicts.ts";
import { entryLine } from "./line.ts";
import { relevance } from "./relevance.ts";

const HITS = 24;
/** The worker gets this share of the time left, so that keywords can still answer if it is slow. */
const WORKER_SHARE = 0.6;

export interface LiveSession {
  id: string;
  /** What the conversation said from this time on is still in its context. */
  since: number;
}

export interface PromptRequest {
  store: Store;
  settings: Settings;
  checkout: Checkout | undefined;
  project: Project | undefined;
  prompt: string;
  /** The entries that the conversation was already given, by `seq`. */
  except: number[];
  liveSession: LiveSession | undefined;
  /** In `performance.now()` milliseconds. */
  deadline: number;
}

export interface Recalled {
  seq: number;
  id: string;
  line: string;
}

/** The few lines that a prompt should bring with it, which is mostly none. The caller fences them. */
export async function recallForPrompt(request: PromptRequest): Promise<Recalled[]> {
  const { store, settings, checkout, project, prompt, except, liveSession, deadline } = request;
  if (settings.prompt_excerpts < 1 || settings.mode === "restricted" || performance.now() > deadline) return [];
  const found = await search(store, settings, {
    query: prompt,
    scope: { projects: project ? [GLOBAL, project.seq] : [GLOBAL], groups: ["notes", "sessions"] },
    filter: { except: liveSession ? stillInContext(store, liveSession) : [] },
    limit: HITS,
    patience: { waitMs: (deadline - performance.now()) * WORKER_SHARE, start: false },
  });
  const entries = found.hits
    .filter((hit) => !except.includes(hit.seq) && relevance(hit, found) >= settings.prompt_threshold)
    .map(({ entry }) => entry)
    .sort((a, b) => Number(groupOf(b.kind) === "notes") - Number(groupOf(a.kind) === "notes"))
    .slice(0, settings.prompt_excerpts);
  const verdicts = await verdictsFor(entries, { store, settings, checkout, project, deadline });
  return entries.map((entry) => ({
    seq: entry.seq,
    id: entry.id,
    line: entryLine(entry, verdicts.get(entry.seq), settings.prompt_excerpt_chars, found.query.terms),
  }));
}

function stillInContext(store: Store, { id, since }: LiveSession): number[] {
  return store.column("SELECT seq FROM entries WHERE session = ? AND (created_at >= ? OR kind = 'diary')", id, since);
}
