// The measured half of the report: tokens and their cost, by task, model and day.

import { DAY_MS, isoTime } from "../../../base/time.ts";
import { toWallClock } from "../../../base/zone.ts";
import type { Store } from "../../../store/db/store.ts";
import { allProjects } from "../../../store/projects/projects.ts";
import { dollars, groupsOf, quantile, sum, totalOf } from "./arithmetic.ts";
import type { CallSlice } from "./footprint.ts";
import { PROMPT_STEPS, type Price, type Prices } from "./prices.ts";
import type {
  Day,
  Headline,
  Phase,
  Report,
  Spend,
  TaskOutcome,
  TaskSpend,
  TokenKind,
  Unpriced,
} from "./report-types.ts";
import { IN_SCOPE, QUARTER_MS, type Selection, valuesOf } from "./selection.ts";

/**
 * With fewer tasks the headline is marked `thin`: task sizes vary too much for an average of so few to mean anything.
 */
const ENOUGH_TASKS = 10;
const MOST_DAYS = 366;

const PROMPT = "input + cache_read + cache_write";

/** `prompt` is the largest of a slice, whose prompts are all within one step of the prices. */
type Counts = Record<TokenKind | "responses" | "prompt", number>;

/** The summed responses that have the same values in every field by which the report groups. */
export interface Slice extends Spend {
  project: number;
  task: string | null;
  phase: Phase | null;
  paused: 0 | 1;
  client: string;
  model: string;
  first_at: number;
  last_at: number;
}

/** The spend in slices, including responses before the period, since a task's total needs them. */
export function slicesOf(store: Store, selection: Selection, prices: Prices): Slice[] {
  const sql = `SELECT project, task, phase, paused, client, model, min(at) AS first_at, max(at) AS last_at,
                 count(*) AS responses, sum(input) AS input, sum(output) AS output, sum(cache_read) AS cache_read,
                 sum(cache_write) AS cache_write, sum(cache_write_hour) AS cache_write_hour,
                 max(${PROMPT}) AS prompt
               FROM responses WHERE ${IN_SCOPE}
               GROUP BY at / ${QUARTER_MS}, at >= ?3, project, task, phase, paused, client, model,
                 ${PROMPT_STEPS.map((step) => `(${PROMPT} > ${step})`).join(" + ")}`;
  return store
    .all<Slice & Counts>(sql, ...valuesOf(selection))
    .map((row) => Object.assign(row, priced(row, prices.of(row.model, row.first_at, row.prompt))));
}

function priced(slice: Slice & Counts, price: Price): Pick<Spend, "tokens" | "cost" | "unpriced_tokens" | "unpriced"> {
  const { model, input, output, cache_read, cache_write, cache_write_hour } = slice;
  const billed = { input, output, cache_read, cache_write: cache_write - cache_write_hour, cache_write_hour };
  let cost = 0;
  const unpriced: Unpriced[] = [];
  for (const [kind, tokens] of Object.entries(billed) as [TokenKind, number][]) {
    const rate = price[kind];
    if (rate !== undefined) cost += (tokens * rate) / 1e6;
    else if (tokens > 0) unpriced.push({ model, kind, tokens });
  }
  const tokens = input + output + cache_read + cache_write;
  const unpriced_tokens = sum(unpriced.map((part) => part.tokens));
  return { tokens, cost: unpriced_tokens < tokens ? cost : null, unpriced_tokens, unpriced };
}

export function byModel(slices: Slice[]): Report["models"] {
  return groupsOf(slices, ({ client, model }) => `${client} ${model}`)
    .map((own) => ({ model: own[0].model, client: own[0].client, ...totalOf(own) }))
    .sort((a, b) => b.tokens - a.tokens);
}

export function byTask(store: Store, slices: Slice[], calls: CallSlice[], since: number): TaskSpend[] {
  const keyOf = ({ project, task }: { project: number; task: string | null }): string => `${project} ${task ?? ""}`;
  const names = new Map(allProjects(store).map(({ seq, name }) => [seq, name]));
  const rows = store.all<{ project: number; task: string; outcome: TaskOutcome | null; partial: 0 | 1 }>(
    "SELECT * FROM tasks",
  );
  const states = new Map(rows.map((row) => [keyOf(row), row]));
  const callsByTask = Map.groupBy(calls, keyOf);
  return groupsOf(slices, keyOf)
    .filter((own) => own.some(({ last_at }) => last_at >= since))
    .map((own): TaskSpend => {
      const state = states.get(keyOf(own[0]));
      const ownCalls = callsByTask.get(keyOf(own[0])) ?? [];
      const estimated_tokens = sum(ownCalls.map(({ tokens }) => tokens));
      const isWithout = own.every(({ paused }) => paused) && estimated_tokens === 0;
      return {
        task: own[0].task,
        project: names.get(own[0].project) ?? null,
        outcome: state?.outcome ?? null,
        memory: isWithout ? "paused" : own.some(({ paused }) => paused) ? "mixed" : "on",
        partial: state?.partial === 1,
        first_at: isoTime(own.reduce((first, { first_at }) => Math.min(first, first_at), Infinity)),
        last_at: isoTime(own.reduce((last, { last_at }) => Math.max(last, last_at), 0)),
        ...totalOf(own),
        phases: groupsOf(own, ({ phase }) => phase).map((part) => ({ phase: part[0].phase, ...totalOf(part) })),
        estimated_tokens,
      };
    })
    .sort((a, b) => b.last_at.localeCompare(a.last_at));
}

export function headlineOf(tasks: TaskSpend[]): Report["headline"] {
  const merged = tasks.filter(({ outcome, partial }) => outcome === "merged" && !partial);
  const over = (own: TaskSpend[]): Headline => {
    const tokens = own.map((task) => task.tokens);
    const costs = own.some((task) => task.unpriced_tokens > 0) ? [] : own.flatMap(({ cost }) => cost ?? []);
    const cost = quantile(costs, 0.5);
    return {
      tasks: own.length,
      thin: own.length < ENOUGH_TASKS,
      median_tokens: quantile(tokens, 0.5),
      mean_tokens: own.length > 0 ? Math.round(sum(tokens) / own.length) : null,
      median_cost: cost && dollars(cost),
    };
  };
  return {
    ...over(merged),
    memory_on: over(merged.filter(({ memory }) => memory === "on")),
    memory_paused: over(merged.filter(({ memory }) => memory === "paused")),
  };
}

/** The spend for each day, in local time. */
export function byDay(slices: Slice[], calls: CallSlice[]): Day[] {
  const dayOf = ({ last_at }: { last_at: number }): number => Math.floor(toWallClock(last_at) / DAY_MS);
  const spent = Map.groupBy(slices, dayOf);
  const called = Map.groupBy(calls, dayOf);
  const active = [...spent.keys(), ...called.keys()];
  const first = Math.min(...active);
  const days: Day[] = [];
  for (let day = Math.max(...active); day >= first && days.length < MOST_DAYS; day--) {
    days.unshift({
      day: isoTime(day * DAY_MS).slice(0, 10),
      ...totalOf(spent.get(day) ?? []),
      estimated_tokens: sum((called.get(day) ?? []).map(({ tokens }) => tokens)),
    });
  }
  return days;
}
