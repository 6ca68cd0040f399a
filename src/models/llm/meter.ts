// Counts the tokens of language-model calls, for the daily cap and for `report`.

import { contentHash, randomId } from "../../base/ids.ts";
import type { Settings } from "../../base/settings.ts";
import { BYTES_PER_TOKEN, count } from "../../base/text.ts";
import { HOUR_MS } from "../../base/time.ts";
import { bestEffort } from "../../knowledge/sessions/metrics/best-effort.ts";
import { labelOf, workAt } from "../../knowledge/sessions/metrics/tasks.ts";
import type { Store } from "../../store/db/store.ts";
import { type Checkout, readHead } from "../../store/projects/checkout.ts";
import { GLOBAL, type Project } from "../../store/projects/projects.ts";
import { ModelFailure, type Usage } from "./provider.ts";

/** The store whose daily cap a call counts against, and the project and task that `report` puts it under. */
export interface Payer {
  store: Store;
  settings: Settings;
  project?: Pick<Project, "seq">;
  checkout?: Checkout;
  signal?: AbortSignal;
}

export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

export function spentToday(store: Store): number {
  return store.value("SELECT tokens FROM llm_days WHERE day = date('now', 'localtime')") ?? 0;
}

/**
 * Counts a prompt before it is sent, so that the cap holds across processes, and for a call that is cut short.
 * Gives the function that corrects the count.
 */
export function reserve({ store, settings }: Payer, tokens: number): (actual: number) => void {
  const day = store.writeDerived(() => {
    const spent = spentToday(store);
    const cap = settings.llm_daily_tokens;
    if (spent + tokens > cap) {
      throw new ModelFailure(
        `this would pass the daily cap of ${count(cap, "token")}, with ${count(spent, "token")} spent. ` +
          "Raise llm_daily_tokens, or wait for tomorrow",
      );
    }
    const sql = `INSERT INTO llm_days VALUES (date('now', 'localtime'), ?1)
                 ON CONFLICT DO UPDATE SET tokens = tokens + ?1 RETURNING day`;
    return store.column<string>(sql, tokens)[0] ?? "";
  });
  return (actual) =>
    store.writeDerived(
      () => void store.run("UPDATE llm_days SET tokens = tokens + ? WHERE day = ?", actual - tokens, day),
    );
}

export function recordUsage(
  { store, settings, project, checkout }: Payer,
  role: string,
  model: string,
  usage: Usage,
): void {
  if (!settings.metrics) return;
  bestEffort(store, () => {
    const at = Date.now();
    const branch = checkout && readHead(checkout).branch;
    const { task, phase } = workAt(store, { root: checkout?.root ?? "", at, tag: settings.task, branch });
    // Embeddings share one row an hour, since a row for each passage would push all others out of the table.
    const id = contentHash(role === "embeddings" ? `${model} ${Math.floor(at / HOUR_MS)}` : randomId());
    store.writeDerived(() =>
      store.run(
        `INSERT INTO responses VALUES (?, ?, ?, NULL, ?, ?, 0, ?, ?, ?, ?, ?, ?, ?, NULL)
         ON CONFLICT DO UPDATE SET input = input + excluded.input`,
        id,
        at,
        project?.seq ?? GLOBAL,
        task,
        phase,
        `moorline ${role}`,
        labelOf(model),
        usage.input,
        usage.output,
        usage.cacheRead ?? 0,
        usage.cacheWrite ?? 0,
        usage.cacheWriteHour ?? 0,
      ),
    );
  });
}
