import { z } from "zod";
import { flag } from "../inputs.ts";
import { type Access, type Context, defineOperation, type Operation, REWRITES, type Style } from "../operation.ts";
import { parseInput } from "../service.ts";
import { conflicts, conflictsDismiss } from "./conflicts.ts";
import { factQuery, factStatistics, factTimeline } from "./fact-reads.ts";
import { factAdd, factInvalidate } from "./fact-writes.ts";
import { link, unlink } from "./links.ts";
import { graphHealth, graphPrune, graphRebuild, graphTopics } from "./upkeep.ts";
import { graphPath, links } from "./walks.ts";

// To keep an agent's tool list short, `relate` and `graph` each dispatch to several operations.

/** An operation, and for each of its inputs the field of the tool that supplies it. */
type Route = [operation: Operation, fields: Record<string, string>];

interface Routed<Action> {
  action: Action;
  result: unknown;
  /** The fields that were given, and that this action has no use for. */
  ignored?: string[];
}

function routing<Action extends string>(routes: Record<Action, Route>) {
  return {
    access: "read" as const,
    accessFor: ({ action }: { action?: Action }): Access =>
      action && Object.hasOwn(routes, action) ? routes[action][0].access : "read",
    async run(input: { action: Action } & Record<string, unknown>, context: Context): Promise<Routed<Action>> {
      const [operation, fields] = routes[input.action];
      const given = Object.entries(fields).map(([key, field]) => [key, input[field] === "" ? undefined : input[field]]);
      const parsed = parseInput(operation.input, Object.fromEntries(given), (key) => fields[key] ?? key);
      const used = ["action", "project", ...Object.values(fields)];
      const ignored = Object.keys(input).filter((field) => input[field] && !used.includes(field));
      return {
        action: input.action,
        result: await operation.run(parsed, context),
        ...(ignored.length > 0 && { ignored }),
      };
    },
    render: ({ action, result }: Routed<Action>, style: Style): string => routes[action][0].render(result, style),
    notices: ({ action, result, ignored }: Routed<Action>): string[] => [
      ...(ignored ? [`${action} takes no ${ignored.join(" or ")}, so that was ignored.`] : []),
      ...(routes[action][0].notices?.(result) ?? []),
    ],
  };
}

function actionOf<Action extends string>(routes: Record<Action, Route>): z.ZodEnum<{ [Key in Action]: Key }> {
  return z.enum(Object.keys(routes) as Action[]).describe("What to do.");
}

const RELATE = {
  link: [link, { from: "subject", type: "predicate", to: "object" }],
  unlink: [unlink, { from: "subject", type: "predicate", to: "object" }],
  links: [links, { id: "subject" }],
  dismiss: [conflictsDismiss, { one: "subject", other: "object" }],
  add_fact: [factAdd, { subject: "subject", predicate: "predicate", object: "object", from: "date", entry: "entry" }],
  invalidate: [factInvalidate, { id: "subject", to: "date" }],
  facts: [factQuery, { name: "subject", predicate: "predicate", as_of: "date" }],
  timeline: [factTimeline, { name: "subject", predicate: "predicate" }],
} satisfies Record<string, Route>;

export const relate = defineOperation({
  name: "relate",
  description: "The link and fact commands in one, as agents call them.",
  examples: ["relate link 3fa9c2 depends_on b71e04", "relate facts billing-api --date 2026-03-31"],
  positionals: ["action", "subject", "predicate", "object"],
  input: z.object({
    action: actionOf(RELATE),
    subject: z.string().describe("The id of an entry or a fact, or a name."),
    predicate: z.string().optional().describe("A link's type, or a fact's relation."),
    object: z.string().optional().describe("The id of the other entry, or a fact's object."),
    date: z.string().optional().describe("When a fact began or ended, or the date to ask about."),
    entry: z.string().optional().describe("The id of the entry that supports a fact."),
  }),
  tool: {
    annotations: REWRITES,
    description: "Link entries by id, dismiss a false conflict, or keep dated facts about names.",
    fields: {
      action: "",
      subject: "",
      predicate: "link: related|depends_on|part_of|derived_from|contradicts",
      object: "",
      date: "",
      entry: "evidence id",
    },
  },
  ...routing(RELATE),
});

const MAINTAIN = {
  health: [graphHealth, {}],
  prune: [graphPrune, { yes: "yes" }],
  rebuild: [graphRebuild, { yes: "yes" }],
  path: [graphPath, { from: "from", to: "to", strongest: "strongest" }],
  subgraph: [links, { id: "from", depth: "depth" }],
  topics: [graphTopics, {}],
  conflicts: [conflicts, {}],
  fact_stats: [factStatistics, {}],
} satisfies Record<string, Route>;

export const graph = defineOperation({
  name: "graph",
  description: "The graph commands in one, as agents call them. Each has its own help, such as `graph prune --help`.",
  examples: ["graph subgraph 3fa9c2 --depth 2"],
  positionals: ["action", "from", "to"],
  input: z.object({
    action: actionOf(MAINTAIN),
    from: z.string().optional().describe("The id of the entry at which a path or a subgraph starts."),
    to: z.string().optional().describe("The id of the entry at which a path ends."),
    strongest: flag("The strongest path, not the shortest."),
    depth: z.int().optional().describe("How many links away a subgraph reaches."),
    yes: flag("Really prune or rebuild."),
  }),
  tool: {
    set: "maintenance",
    annotations: REWRITES,
    description: "Inspect and tidy the links between entries. prune and rebuild touch only automatic links.",
    fields: { action: "", from: "id", to: "id", strongest: "", depth: "", yes: "else a dry run" },
  },
  ...routing(MAINTAIN),
});
