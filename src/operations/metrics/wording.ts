import { costReporters } from "../../agents/labels.ts";
import { shortId } from "../../base/ids.ts";
import { clip, count, oneLine } from "../../base/text.ts";
import { localDay } from "../../base/time.ts";
import { sum } from "../../knowledge/sessions/metrics/arithmetic.ts";
import type { Headline, NoteUse, Report, Spend } from "../../knowledge/sessions/metrics/report-types.ts";
import { describeUnpriced, mergeUnpriced } from "../../knowledge/sessions/metrics/unpriced.ts";
import type { Style } from "../operation.ts";
import { bar, compactNumber, costOf, money, table } from "./layout.ts";

const SHOWN = { tasks: 15, days: 14, notes: 5, files: 5 };
const BAR_WIDTH = 30;
const TASK_CHARS = 30;

type Section = (report: Report, style: Style) => string[];

const SECTIONS: Record<string, Section> = {
  "Measured by the clients": measured,
  "Tokens to done, over merged tasks": headline,
  Tasks: tasks,
  Collaborations: collaborations,
  "By day": days,
  "Put into context by Moorline (estimated)": own,
  Notes: notes,
  "Files that agents keep reading": rereads,
};

export function renderReport(report: Report, style: Style): string {
  const { project, all_projects, task, since } = report;
  const place = all_projects ? "every project" : (project ?? "this folder");
  const scope = oneLine(`${task ? `the task ${task} in ` : ""}${place}${since ? ` since ${localDay(since)}` : ""}`);
  if (report.measured.responses === 0 && report.estimated.calls.length + report.collaborations.length === 0) {
    return [
      `Nothing has been counted for ${scope}.`,
      "Hooks count each conversation, and `moorline import --from AGENT` adds earlier ones.",
      ...(all_projects ? [] : ["--all-projects shows the other projects."]),
    ].join("\n");
  }
  const sections = Object.entries(SECTIONS).flatMap(([heading, section]) => {
    const lines = section(report, style).map((line) => line && `  ${line}`);
    return lines.length > 0 ? [style.paint("strong", heading), ...lines].join("\n") : [];
  });
  return [`Usage for ${scope}`, ...sections].join("\n\n");
}

function leftOut(spends: Spend[]): string[] {
  const lines = describeUnpriced(mergeUnpriced(spends.flatMap(({ unpriced }) => unpriced)));
  return lines.map((line, index) => (index === 0 ? line : `  ${oneLine(line)}`));
}

function measured({ measured: total, models, prices, reported, occupancy }: Report, style: Style): string[] {
  if (total.responses === 0) return ["No transcript has been read yet."];
  const row = (name: string, spend: Spend): string[] => [
    name,
    ...[spend.input, spend.cache_read, spend.cache_write, spend.output, spend.tokens].map(compactNumber),
    costOf(spend),
  ];
  const nameOf = ({ model, client }: Report["models"][number]): string =>
    client.startsWith("moorline ") ? `${model} (${client})` : model;
  const rows = [...models.map((each) => row(nameOf(each), each)), ...(models.length > 1 ? [row("all", total)] : [])];
  const { median_peak_tokens, peak_tokens, peak_share, compactions } = occupancy;
  const share = peak_share === null ? "" : `, up to ${Math.round(100 * peak_share)}% of a window`;
  return [
    ...table(["model", ">input", ">cache read", ">cache write", ">output", ">tokens", ">cost"], rows, style),
    "",
    `${count(total.responses, "response")} in ${count(total.conversations, "conversation")}, with ${count(compactions, "compaction")}.`,
    ...(peak_tokens === null
      ? []
      : [
          `Context peaked at ${compactNumber(median_peak_tokens)} (median) and ${compactNumber(peak_tokens)} (most)${share}.`,
        ]),
    `Cost is at list prices, as known on ${prices.date}${prices.overridden.length > 0 ? ", and your own" : ""}.`,
    ...leftOut([total]),
    ...(reported
      ? [`${costReporters()}'s own count is ${compactNumber(reported.tokens)} tokens, for ${money(reported.cost)}.`]
      : []),
  ];
}

function headline({ headline: all, task, measured: total }: Report, style: Style): string[] {
  if (task !== null || total.responses === 0) return [];
  if (all.tasks === 0) return ["None yet. End a task with `moorline task --outcome merged`."];
  const row = (name: string, { tasks: amount, median_tokens, mean_tokens, median_cost, thin }: Headline): string[] => [
    name,
    String(amount),
    compactNumber(median_tokens),
    compactNumber(mean_tokens),
    money(median_cost),
    thin ? "too thin: under 10 tasks" : "",
  ];
  const headings = ["memory", ">tasks", ">median", ">mean", ">median cost", ""];
  const rows = [row("any", all), row("on", all.memory_on), row("paused", all.memory_paused)];
  const caveat = style.paint("quiet", "These are different tasks, so a gap between the rows is not a measured saving.");
  return [
    ...table(headings, rows, style),
    ...(all.median_cost === null
      ? ["A row has no median cost if one of its tasks has tokens with no known price."]
      : []),
    ...(all.memory_paused.tasks > 0 ? [caveat] : []),
  ];
}

function tasks({ tasks: all, all_projects, measured: total }: Report, style: Style): string[] {
  if (all.length === 0) return [];
  const rows = all.slice(0, SHOWN.tasks).flatMap((each) => {
    const name = clip(
      `${all_projects && each.project ? `${each.project}: ` : ""}${each.task ?? "(no task)"}`,
      TASK_CHARS,
    );
    const outcome = `${each.outcome ?? (each.task === null ? "" : "open")}${each.partial ? " (partial)" : ""}`;
    const phases = each.phases.some(({ phase }) => phase) ? each.phases : [];
    return [
      [name, outcome, each.memory, compactNumber(each.tokens), costOf(each), compactNumber(each.estimated_tokens)],
      ...phases.map((part) => [`- ${part.phase ?? "no phase"}`, "", "", compactNumber(part.tokens), costOf(part)]),
    ];
  });
  const more = all.length > SHOWN.tasks ? [`and ${all.length - SHOWN.tasks} earlier, which --json lists`] : [];
  // A task's spend reaches back before the period, so it may leave out more than the total does.
  const hasMore = sum(all.map(({ unpriced_tokens }) => unpriced_tokens)) > total.unpriced_tokens;
  const headings = ["task", "outcome", "memory", ">tokens", ">cost", ">ours (est.)"];
  return [...table(headings, rows, style), ...more, ...(hasMore ? leftOut(all) : [])];
}

function collaborations({ collaborations: all, tasks: spent }: Report, style: Style): string[] {
  if (all.length === 0) return [];
  const rows = all
    .slice(0, SHOWN.tasks)
    .map((each) => [
      each.task,
      each.mode,
      each.phase,
      each.plan_reviews,
      each.code_reviews,
      each.fix_commits,
      each.handoffs,
      compactNumber(spent.find(({ task }) => task === each.task)?.tokens ?? null),
    ]);
  const counts = [">plan reviews", ">code reviews", ">fix commits", ">hand-offs", ">tokens"];
  return table(["task", "mode", "phase", ...counts], rows, style);
}

function days({ daily }: Report, style: Style): string[] {
  const shown = daily.slice(-SHOWN.days);
  const most = Math.max(...shown.map(({ tokens }) => tokens));
  if (!(most > 0)) return [];
  const rows = shown.map((day) =>
    day.tokens > 0 ? [day.day, compactNumber(day.tokens), costOf(day), bar(day.tokens / most, BAR_WIDTH)] : [day.day],
  );
  return table(["day", ">tokens", ">cost", ""], rows, style);
}

function own({ estimated, maps }: Report, style: Style): string[] {
  if (estimated.calls.length === 0) return [];
  const rows = estimated.calls.map(({ door, name, calls, failed, estimated_tokens, median_ms, p95_ms }) => [
    `${name} ${door}`,
    calls,
    failed,
    compactNumber(estimated_tokens),
    median_ms.toFixed(1),
    p95_ms.toFixed(1),
  ]);
  const { fresh, stale, missing } = maps;
  return [
    ...table(["from", ">calls", ">failed", ">tokens", ">median ms", ">p95 ms"], rows, style),
    "",
    `About ${compactNumber(estimated.tokens)} tokens in all, which the measured figures already include.`,
    ...(fresh + stale + missing > 0
      ? [`Code maps asked for: ${fresh} fresh, ${stale} stale, ${missing} missing.`]
      : []),
  ];
}

function notes({ notes: { total, used, most_used, never_used } }: Report, style: Style): string[] {
  if (total === 0) return [];
  const rows = (some: NoteUse[]): string[][] =>
    some.slice(0, SHOWN.notes).map(({ id, uses, text }) => [String(uses || "never"), shortId(id), text]);
  return [
    ...table([">given", "id", "note"], [...rows(most_used), ...rows(never_used)], style),
    "",
    `Agents were given ${used} of ${count(total, "note")}.`,
  ];
}

function rereads({ rereads: files, all_projects }: Report, style: Style): string[] {
  if (files.length === 0) return [];
  const rows = files
    .slice(0, SHOWN.files)
    .map(({ path, project, reads, conversations }) => [
      reads,
      conversations,
      all_projects ? `${project}: ${path}` : path,
    ]);
  return table([">reads", ">conversations", "file"], rows, style);
}
