import type { Settings } from "../base/settings.ts";
import { type Entry, groupOf } from "../memory/entry.ts";
import type { Checkout } from "../project/checkout.ts";
import { GLOBAL, type Project } from "../project/projects.ts";
import { parseQuery } from "../search/query.ts";
import type { Store } from "../store/store.ts";
import { intentOf } from "./intent.ts";
import { entryLine } from "./line.ts";
import { findRelevant } from "./relevant.ts";
import { checkAll, distinct } from "./standing.ts";

/** How many hits are considered for each excerpt that may be given. */
const HITS_PER_EXCERPT = 4;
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
  const most = Math.floor(settings.prompt_excerpts);
  if (most === 0 || settings.mode === "restricted" || performance.now() > deadline) return [];
  const intent = intentOf(parseQuery(prompt));
  if (intent.isSmallTalk) return [];

  const given = store.all<Pick<Entry, "seq" | "kind" | "hash">>(
    "SELECT seq, kind, hash FROM json_each(?) CROSS JOIN entries ON seq = value",
    JSON.stringify(except),
  );
  // A decision that was given is still searched for, so that it goes on holding back the messages that it overtook.
  const unwanted = given.filter(({ kind }) => kind !== "decision").map(({ seq }) => seq);
  const { relevant } = await findRelevant(store, settings, {
    text: prompt,
    intent,
    projects: project ? [GLOBAL, project.seq] : [GLOBAL],
    groups: intent.isChore ? ["notes"] : ["notes", "sessions"],
    except: liveSession ? [...unwanted, ...stillInContext(store, liveSession)] : unwanted,
    depth: HITS_PER_EXCERPT * Math.max(most, 3),
    threshold: settings.prompt_threshold,
    patience: { waitMs: (deadline - performance.now()) * WORKER_SHARE, start: false },
  });
  const isNew = ({ hash }: Entry): boolean => !given.some((entry) => entry.hash === hash);
  const wanted = distinct(relevant.map(({ entry, overtakenBy }) => overtakenBy ?? entry))
    .filter(isNew)
    .sort((a, b) => Number(groupOf(b.kind) === "notes") - Number(groupOf(a.kind) === "notes"));
  // One to spare, which takes the place of an entry that the code contradicts.
  const checked = await checkAll(wanted.slice(0, most + 1), { store, settings, checkout, project, deadline });
  return checked
    .filter(({ entry }) => isNew(entry))
    .slice(0, most)
    .map(({ entry, standing }) => ({
      seq: entry.seq,
      id: entry.id,
      line: entryLine(entry, standing, settings.prompt_excerpt_chars, intent.subject),
    }));
}

function stillInContext(store: Store, { id, since }: LiveSession): number[] {
  return store.column("SELECT seq FROM entries WHERE session = ? AND (created_at >= ? OR kind = 'diary')", id, since);
}
