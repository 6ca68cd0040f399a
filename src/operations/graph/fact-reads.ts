import { z } from "zod";
import { count, oneLine } from "../../base/text.ts";
import { endOf } from "../../base/time.ts";
import { type FactQuery, factStats, queryFacts } from "../../knowledge/graph/fact-queries.ts";
import { flag, scopeOf } from "../inputs.ts";
import { type Context, defineOperation, type Style } from "../operation.ts";
import { type FactView, factLines, factView } from "./fact-view.ts";

const SCOPE = { global: flag("Only global facts."), all_projects: flag("Every project, not just this one.") };

const SELECTION = z.object({
  name: z.string().optional().describe("A subject or an object. Left out, every fact."),
  type: z.string().optional().describe("Only where the name has this type."),
  predicate: z.string().optional().describe("Only with this predicate."),
  offset: z.int().min(0).optional().describe("Skip this many of the latest."),
  ...SCOPE,
});

interface Page {
  facts: FactView[];
  total: number;
  offset: number;
}

export const factQuery = defineOperation({
  name: "fact query",
  description: "List the facts about a name that hold now, or held on a date.",
  examples: ["fact query billing-api", "fact query billing-api --as-of 2026-03-31"],
  access: "reveal",
  positionals: ["name"],
  input: SELECTION.extend({ as_of: z.string().optional().describe("A time, or a date, which means its end.") }),
  run(input, context) {
    return pageOf(input, context, input.as_of ? endOf(input.as_of) - 1 : Date.now());
  },
  render: renderPage,
});

export const factTimeline = defineOperation({
  name: "fact timeline",
  description: "List the facts about a name in the order of time, ended ones too.",
  examples: ["fact timeline billing-api"],
  access: "reveal",
  positionals: ["name"],
  input: SELECTION,
  run(input, context) {
    const page = pageOf(input, context);
    return { ...page, facts: page.facts.reverse() };
  },
  render: renderPage,
});

export const factStatistics = defineOperation({
  name: "fact stats",
  description: "Count the facts, their names and their commonest predicates.",
  examples: ["fact stats"],
  access: "reveal",
  input: z.object(SCOPE),
  run: (input, context) => factStats(context.store, scopeOf(input, context).projects),
  render: ({ facts, current, entities, predicates }) =>
    [
      `${count(facts, "fact")} about ${count(entities, "name")}; ${current} current.`,
      ...predicates.map(({ name, count: uses }) => `${String(uses).padStart(6)} ${oneLine(name)}`),
    ].join("\n"),
});

function pageOf(input: z.output<typeof SELECTION>, context: Context, at?: FactQuery["at"]): Page {
  const { name, type, predicate, offset = 0 } = input;
  const { projects } = scopeOf(input, context);
  const { facts, total } = queryFacts(context.store, {
    projects,
    name: name || undefined,
    type,
    predicate,
    offset,
    at,
  });
  return { facts: facts.map((fact) => factView(fact, context)), total, offset };
}

function renderPage({ facts, total, offset }: Page, style: Style): string {
  if (facts.length === 0) return "No facts match.";
  const shown = offset + facts.length;
  const next = style.forAgent ? "narrow it with a predicate" : `see them with --offset ${shown}`;
  return factLines(facts, style) + (shown < total ? `\n${total - shown} earlier not shown; ${next}.` : "");
}
