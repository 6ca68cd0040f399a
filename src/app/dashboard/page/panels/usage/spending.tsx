import type { VNode } from "preact";
import { costReporters } from "../../../../../agents/labels.ts" with { type: "macro" };
import { count } from "../../../../../base/text.ts";
import type { Headline, Report, Spend, TaskSpend } from "../../../../../knowledge/sessions/metrics/report-types.ts";
import { describeUnpriced } from "../../../../../knowledge/sessions/metrics/unpriced.ts";
import { compact, costOf, dollars } from "../../core/format.ts";
import { hrefOf, route } from "../../core/route.ts";
import { Badge } from "../../entry/summary.tsx";
import { Section } from "../../ui/layout.tsx";
import { Table } from "./table.tsx";

const tokensOr = (tokens: number | null): string => (tokens === null ? "–" : compact(tokens));

const SPEND_COLUMNS = {
  Tokens: ({ tokens }: Spend) => compact(tokens),
  Cost: (spend: Spend) => <span title={describeUnpriced(spend.unpriced).join("\n")}>{costOf(spend)}</span>,
};

export function LeftOut({ report: { measured } }: { report: Report }): VNode | null {
  const lines = describeUnpriced(measured.unpriced);
  return lines.length > 0 ? <p class="left-out muted">{lines.join("\n")}</p> : null;
}

export function Totals({ report: { measured, headline, estimated, prices, reported } }: { report: Report }): VNode {
  const billed = reported ? `; ${costReporters()} reports ${dollars(reported.cost)}` : "";
  const own = prices.overridden.length > 0 ? ", and your own" : "";
  const basis = `Median of ${count(headline.tasks, "merged task")}${headline.thin ? ", too few to go by" : ""}`;
  const tiles = [
    ["Tokens, measured", compact(measured.tokens), `In ${count(measured.conversations, "conversation")}`],
    ["Cost", measured.tokens > 0 ? costOf(measured) : "–", `At list prices, as known on ${prices.date}${own}${billed}`],
    [
      "Tokens to done",
      tokensOr(headline.median_tokens),
      headline.tasks > 0 ? basis : "No task is marked as merged yet",
    ],
    ["Added by Moorline", compact(estimated.tokens), "Tokens put into context, estimated"],
  ];
  return (
    <ul class="tiles" aria-label="Totals">
      {tiles.map(([label, value, remark]) => (
        <li key={label} class="card">
          <span class="muted">{label}</span>
          <b>{value}</b>
          <small class="muted">{remark}</small>
        </li>
      ))}
    </ul>
  );
}

export function Tasks({ report: { tasks, task } }: { report: Report }): VNode {
  const name = ({ task, outcome, memory, partial }: TaskSpend): VNode => (
    <>
      {task === null ? (
        <span class="muted">No task</span>
      ) : (
        <a href={hrefOf("usage", { ...route.value.params, task })}>{task}</a>
      )}
      {outcome && <Badge tone={outcome} />}
      {memory !== "on" && <Badge tone="paused" label={memory === "paused" ? "memory paused" : "partly paused"} />}
      {partial && <Badge tone="partial" />}
    </>
  );
  return (
    <Section title="Tasks" aside="the latest first">
      <Table
        items={tasks}
        columns={{ Task: name, ...SPEND_COLUMNS }}
        bar={({ tokens }) => tokens}
        none="Work counts towards its branch, or the name given to moorline task."
      />
      {task !== null && (
        <Table
          items={tasks.flatMap(({ phases }) => phases)}
          columns={{ Phase: ({ phase }) => phase ?? "No phase", ...SPEND_COLUMNS }}
          bar={({ tokens }) => tokens}
          none=""
        />
      )}
    </Section>
  );
}

export function Models({ report: { models, headline } }: { report: Report }): VNode {
  const sides: [string, Headline][] = [
    ["On", headline.memory_on],
    ["Paused", headline.memory_paused],
  ];
  return (
    <Section title="Models and memory">
      <Table
        items={models}
        columns={{ Model: ({ model }) => model, ...SPEND_COLUMNS }}
        bar={({ tokens }) => tokens}
        none="No response is counted yet."
      />
      <Table
        items={sides}
        columns={{
          "Merged tasks, with memory": ([side]) => side,
          Tasks: ([, { tasks, thin }]) => `${tasks}${thin ? " (too few)" : ""}`,
          "Median tokens": ([, { median_tokens }]) => tokensOr(median_tokens),
        }}
        none=""
      />
    </Section>
  );
}
