import type { ClaimCalls } from "../../knowledge/claims/worker-calls.ts";
import { quotes } from "../../knowledge/sessions/ledgers.ts";
import { hiddenSharedNotes } from "../../knowledge/shared/visibility.ts";
import type { ModelCalls } from "../../models/embed/worker-calls.ts";
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { intentOf } from "../../store/indexes/intent.ts";
import { parseQuery } from "../../store/indexes/query.ts";
import { entryLine } from "./line.ts";
import { checkAndOrder, distinct, notesFirst } from "./order.ts";
import type { LiveSession, PromptRequest, Recalled } from "./prompt.ts";
import { findRelevant } from "./relevant.ts";
import { rulesGoverning, worthTelling } from "./rules.ts";
import { globalChatNotes, recallScope } from "./scope.ts";

/** How many hits are considered for each excerpt that may be given. */
const HITS_PER_EXCERPT = 4;

/** The calls that recall makes when it runs inside the worker. */
export type WorkerForRecall = ModelCalls & ClaimCalls;

/** Runs in the worker, which passes its own calls, or else in the hook, where it goes by keywords. */
export async function chooseExcerpts(request: PromptRequest, worker?: WorkerForRecall): Promise<Recalled[]> {
  const { store, settings, checkout, project, prompt, except, liveSession, deadline } = request;
  const most = Math.floor(settings.prompt_excerpts);
  const intent = intentOf(parseQuery(prompt));
  if (intent.isSmallTalk) return [];

  const given = store.all<Pick<Entry, "seq" | "kind" | "hash">>(
    "SELECT seq, kind, hash FROM json_each(?) CROSS JOIN entries ON seq = value",
    JSON.stringify(except),
  );
  // A decision that was already given is still searched for, or the messages that it replaced would be given instead.
  const repeats = given.filter(({ kind }) => kind !== "decision").map(({ seq }) => seq);
  const unwanted = [...repeats, ...hiddenSharedNotes(request), ...globalChatNotes(store)];
  const { relevant } = await findRelevant(store, settings, {
    text: prompt,
    intent,
    scope: recallScope(project, intent.isRoutineTask ? ["notes"] : ["notes", "sessions"]),
    except: liveSession ? [...unwanted, ...stillInContext(store, liveSession)] : unwanted,
    depth: HITS_PER_EXCERPT * Math.max(most, 3),
    threshold: settings.prompt_threshold,
    worker,
  });
  const isNew = ({ hash }: Entry): boolean => !given.some((entry) => entry.hash === hash);
  const current = relevant.map(({ entry, laterDecision }) => ({ entry: laterDecision ?? entry }));
  const rules = rulesGoverning(prompt, request, unwanted);
  const wanted = worthTelling(distinct([...rules, ...notesFirst(current).map(({ entry }) => entry)]), request)
    .filter(isNew)
    // A ledger that quotes another of the entries would only repeat it.
    .filter((entry) => !relevant.some((other) => quotes(entry, other.entry)));
  // One more than needed is checked, to take the place of an entry that the code contradicts.
  const checked = await checkAndOrder(wanted.slice(0, most + 1), {
    store,
    settings,
    checkout,
    project,
    deadline,
    worker,
  });
  return checked
    .filter(({ entry }) => isNew(entry))
    .slice(0, most)
    .map(({ entry, trust }) => ({
      seq: entry.seq,
      id: entry.id,
      line: entryLine(entry, trust, settings.prompt_excerpt_chars, intent.subject),
    }));
}

/** The conversation's own ledger, and its messages since the last compaction, which the agent still has. */
function stillInContext(store: Store, { id, since }: LiveSession): number[] {
  return store.column("SELECT seq FROM entries WHERE session = ? AND (created_at >= ? OR kind = 'diary')", id, since);
}
