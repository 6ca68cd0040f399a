import type { z } from "zod";
import { clip, oneLine } from "../../base/text.ts";
import { isoTime, parseTime } from "../../base/time.ts";
import { talliesIn } from "../../extras/collab/tally.ts";
import { totalOf } from "../../knowledge/sessions/metrics/arithmetic.ts";
import { isMetering } from "../../knowledge/sessions/metrics/call-log.ts";
import {
  callSlicesOf,
  mapLoads,
  noteCounts,
  occupancyOf,
  ownCalls,
  rereadFiles,
} from "../../knowledge/sessions/metrics/footprint.ts";
import { loadPrices } from "../../knowledge/sessions/metrics/prices.ts";
import type { NoteUse, Report } from "../../knowledge/sessions/metrics/report-types.ts";
import { reportedSpend } from "../../knowledge/sessions/metrics/reported.ts";
import type { Selection } from "../../knowledge/sessions/metrics/selection.ts";
import { byDay, byModel, byTask, headlineOf, slicesOf } from "../../knowledge/sessions/metrics/spending.ts";
import { labelOf } from "../../knowledge/sessions/metrics/tasks.ts";
import { entryBySeq } from "../../store/entries/lookup.ts";
import { GLOBAL } from "../../store/projects/projects.ts";
import type { Context } from "../operation.ts";
import { viewOf } from "../view.ts";
import { catchUp } from "./catch-up.ts";
import type { REPORT_INPUT } from "./report.ts";

const NOTE_CHARS = 160;

export async function gatherReport(input: z.output<typeof REPORT_INPUT>, context: Context): Promise<Report> {
  const { store, settings, workspace } = context;
  const since = input.since ? parseTime(input.since) : 0;
  const prices = loadPrices(settings.home);
  await catchUp(context);
  const project = input.all_projects ? undefined : workspace.project();
  const selection: Selection = {
    project: input.all_projects ? null : (project?.seq ?? GLOBAL),
    task: labelOf(input.task),
    since,
  };
  const slices = slicesOf(store, selection, prices);
  const calls = callSlicesOf(store, selection);
  const isInPeriod = ({ last_at }: { last_at: number }): boolean => last_at >= since;
  const recent = slices.filter(isInPeriod);
  const models = byModel(recent);
  const tasks = byTask(store, slices, calls, since);
  const { conversations, ...occupancy } = occupancyOf(store, selection);
  const unpriced = models.flatMap(({ model, unpriced_tokens }) => (unpriced_tokens > 0 ? model : []));
  // Task names and paths are stored text, so restricted mode withholds them too.
  const isWithheld = settings.mode === "restricted";
  return {
    project: project?.name ?? null,
    all_projects: input.all_projects === true,
    task: selection.task,
    since: input.since ? isoTime(since) : null,
    recording: isMetering(settings),
    measured: { ...totalOf(recent), conversations },
    models,
    prices: { date: prices.date, overridden: prices.overridden, unpriced_models: [...new Set(unpriced)] },
    reported: reportedSpend(store, selection),
    headline: headlineOf(tasks),
    tasks: isWithheld ? tasks.map((each, index) => ({ ...each, task: each.task && `task ${index + 1}` })) : tasks,
    collaborations: talliesIn(store, selection),
    daily: byDay(recent, calls.filter(isInPeriod)),
    estimated: ownCalls(store, selection),
    maps: mapLoads(store, selection),
    occupancy,
    notes: notesOf(selection, context),
    rereads: isWithheld ? [] : rereadFiles(store, selection),
  };
}

function notesOf(selection: Selection, context: Context): Report["notes"] {
  const { total, used, most, never } = noteCounts(context.store, selection);
  const shown = (seq: number, uses: number): NoteUse[] => {
    const entry = entryBySeq(context.store, seq);
    if (!entry) return [];
    const { id, kind, text } = viewOf(entry, context);
    return [{ id, kind, text: clip(oneLine(text), NOTE_CHARS), uses }];
  };
  const most_used = most.flatMap(([seq, uses]) => shown(seq, uses));
  return { total, used, most_used, never_used: never.flatMap((seq) => shown(seq, 0)) };
}
