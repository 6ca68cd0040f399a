// Counts what one batch of a transcript says of tokens, reads and compactions.

import { agentNamed } from "../../../agents/registry.ts";
import type { Batch, ModelResponse, Occurrence, TranscriptEvent } from "../../../agents/transcripts/types.ts";
import { contentHash } from "../../../base/ids.ts";
import type { Store } from "../../../store/db/store.ts";
import type { ConversationRow } from "../conversations.ts";
import { exclusionTest, pauseTest } from "../exclusions.ts";
import { pathWithin } from "../trace.ts";
import { bestEffort } from "./best-effort.ts";
import { labelOf, type Work, workAt } from "./tasks.ts";

/** An event that is being recorded, with the id of the trace that it belongs to. */
export type TracedEvent = [event: TranscriptEvent, trace: string];

interface Circumstance {
  metered: 0 | 1;
  tag: string | null;
  branch: string | null;
  context_window: number | null;
}

interface Attribution extends Work {
  paused: boolean;
  window: number | null;
}

/**
 * Records a batch's metrics, in the batch's transaction. Reading a file again, or a fork of it, counts nothing twice.
 */
export function meterBatch(
  store: Store,
  conversation: ConversationRow,
  lineage: string[],
  batch: Batch,
  traced: TracedEvent[],
): void {
  bestEffort(store, () => {
    const { id, project, root } = conversation;
    const attributionOf = attributor(store, conversation, lineage, batch);
    for (const response of batch.responses) {
      const attribution = attributionOf(response);
      if (attribution) insertResponse(store, conversation, response, attribution);
    }
    for (const total of batch.totals) {
      const attribution = attributionOf(total);
      if (!attribution) continue;
      store.run(
        "INSERT OR IGNORE INTO running_totals VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        contentHash(total.sourceId),
        total.at,
        project,
        id,
        attribution.task,
        contentHash(total.chain),
        total.cost,
        total.tokens,
      );
    }
    for (const [event, trace] of traced) {
      const attribution =
        (event.kind === "compaction" || (event.kind === "read" && !event.failed)) && attributionOf(event);
      if (!attribution) continue;
      store.run(
        "INSERT OR IGNORE INTO context_events VALUES (?, ?, ?, ?, ?, ?, ?)",
        contentHash(event.sourceId),
        event.at,
        project,
        id,
        attribution.task,
        trace,
        event.kind === "read" ? pathWithin(root, event.path) : null,
      );
    }
  });
}

/**
 * Returns a function that finds the task, phase and context window of a response or event. It returns undefined for
 * what must not be counted: anything forgotten, disabled or unmetered. A pause excludes text, but is still counted.
 */
function attributor(
  store: Store,
  { project, root, client }: ConversationRow,
  lineage: string[],
  batch: Batch,
): (what: Occurrence) => Attribution | undefined {
  const subject = { project, conversations: lineage };
  const isExcluded = exclusionTest(store, subject);
  const isPaused = pauseTest(store, subject);
  // A pause that starts or ends in mid-turn excludes the whole turn.
  const pausedPrompts = new Set(batch.responses.flatMap(({ at, promptId }) => (isPaused(at) && promptId) || []));
  const prefersHooksBranch = agentNamed(client)?.history?.statesBranchOnce;
  const top = lineage.at(-1) ?? "";
  const from = "SELECT * FROM circumstances WHERE conversation = ?";
  // A conversation that no hook saw has none.
  const hasCircumstances = store.value(`${from} LIMIT 1`, top) !== undefined;
  const nearest = (sql: string, at: number): Circumstance | undefined =>
    hasCircumstances ? store.get(`${from} AND ${sql} LIMIT 1`, top, at) : undefined;

  return (what) => {
    const { at, promptId = "" } = what;
    const paused = isExcluded(what);
    if (paused && !isPaused(at) && !pausedPrompts.has(promptId)) return undefined;
    const before = nearest("at <= ? ORDER BY at DESC", at);
    const after = nearest("at >= ? ORDER BY at", at);
    const { metered = 1, tag = null } = before ?? after ?? {};
    if (!metered) return undefined;
    const branch = (prefersHooksBranch && (after?.branch ?? before?.branch)) || what.branch;
    // A subagent may run on another model than the one whose window the hook stated.
    const stated = lineage.length === 1 ? (after?.context_window ?? before?.context_window) : undefined;
    return { ...workAt(store, { root, at, tag, branch }), paused, window: batch.occupancy?.window ?? stated ?? null };
  };
}

/** Some versions of Claude Code write partial counts first, so the largest count of each kind is kept. */
function insertResponse(
  store: Store,
  { id, project, client }: ConversationRow,
  response: ModelResponse,
  attribution: Attribution,
): void {
  const { sourceId, at, model, input, output, cacheRead, cacheWrite, cacheWriteHour } = response;
  store.run(
    `INSERT INTO responses VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
       input = max(input, excluded.input), output = max(output, excluded.output),
       cache_read = max(cache_read, excluded.cache_read), cache_write = max(cache_write, excluded.cache_write),
       cache_write_hour = max(cache_write_hour, excluded.cache_write_hour)`,
    contentHash(sourceId),
    at,
    project,
    id,
    attribution.task,
    attribution.phase,
    Number(attribution.paused),
    client,
    labelOf(model) ?? "unknown",
    input,
    output,
    cacheRead,
    cacheWrite,
    cacheWriteHour,
    attribution.window,
  );
}
