import { z } from "zod";
import { UsageError } from "../../base/errors.ts";
import type { Served } from "../../knowledge/sessions/metrics/call-log.ts";
import { budgetOf, type Cost, costOf } from "../../search/recall/budget.ts";
import type { Tier } from "../../search/recall/fit.ts";
import type { Pack } from "../../search/recall/pack.ts";
import type { PackItem } from "../../search/recall/pack-items.ts";
import { type Context, defineOperation, WRITES } from "../operation.ts";
import { checkContext } from "../view.ts";
import { BUDGET_INPUT } from "./budget-input.ts";
import { COMPACT_INPUT, type Compacted, closingLine, compactText } from "./compact.ts";

type Listed = Pick<PackItem, "id" | "kind" | "status" | "reason">;

interface Packed extends Cost {
  /** The whole pack, as it is printed. */
  text: string;
  mode: Pack["mode"];
  semantic: boolean;
  items: (Listed & { tier: Tier })[];
  cut: Listed[];
  /** Whether the area's map was fresh, stale or missing, if an area was given. */
  map?: Served["map"];
}

const INPUT = z.object({
  task: z
    .string()
    .default("")
    .meta({ stdin: true, description: "What you are about to do. With no task, area or file, it is a recap." }),
  area: z.string().default("").describe("Include the code map of this folder or named area, and the notes on it."),
  files: z
    .array(z.string())
    .optional()
    .meta({ flag: "file", description: "Favour notes on this file and its import neighbours. Repeatable." }),
  ...BUDGET_INPUT,
  text: z.string().optional().meta({ stdin: true, description: "Shrink this text instead, as `compact` does." }),
  save: COMPACT_INPUT.shape.save,
});

export const context = defineOperation({
  name: "context",
  description: "Gather the decisions, notes and past work for a task within a budget, or recap the project.",
  examples: [
    'context --task "add refunds to the billing API" --budget 1000',
    "context --area src/billing --file src/billing/invoice.ts",
    'context --task "fix the login" --window 32000 --reserve-prompt 24000',
    "context",
  ],
  access: "reveal",
  accessFor: ({ save }) => (save ? "write" : "reveal"),
  input: INPUT,
  tool: {
    annotations: WRITES,
    description: "Decisions, notes and past work for a task, within a budget. No task: a recap.",
    fields: {
      task: "what you will do",
      area: "folder to map",
      files: "paths to favour",
      budget: "tokens",
      text: "compact this",
      save: "text as hand-off",
    },
    unlisted: ["chars", "window", "reserve_prompt", "reserve_output"],
  },
  run(input, context): Promise<Packed | Compacted> {
    if (input.text) return compactText({ ...input, text: input.text }, context, true);
    if (input.save) throw new UsageError("Only compacted text is saved as a hand-off. Give the text too.");
    return pack(input, context);
  },
  served: (result) => ("dropped" in result ? { ids: [] } : { ids: result.items.map(({ id }) => id), map: result.map }),
  // A pack ends up with a model even if a person asks, so it is always fenced, and nothing is added to it.
  render: (result) => ("dropped" in result ? `${result.text}\n${closingLine(result)}` : result.text),
});

async function pack(input: z.output<typeof INPUT>, context: Context): Promise<Packed> {
  const budget = budgetOf(input, context.settings.context_tokens);
  const { buildPack } = await import("../../search/recall/pack.ts");
  const { pathsFromRoot } = await import("../../knowledge/claims/anchoring/given-files.ts");
  const checking = checkContext(context);
  const { files = [], task, area } = input;
  const paths = checking.checkout ? pathsFromRoot(files, context.cwd, checking.checkout) : files;
  const built = await buildPack({ task: task.trim(), area: area.trim(), paths, budget }, checking);
  const listed = ({ id, kind, status, reason }: PackItem): Listed => ({ id, kind, status, reason });
  const map = [...built.shown.keys(), ...built.cut].find(({ section }) => section === "map");
  return {
    text: built.text,
    mode: built.mode,
    semantic: built.mode !== "recap" && !built.keywordsOnly,
    ...costOf(built.text, budget),
    items: [...built.shown].map(([item, tier]) => ({ ...listed(item), tier })),
    cut: built.cut.map(listed),
    map: area.trim() ? (map?.status === "fresh" || map?.status === "stale" ? map.status : "missing") : undefined,
  };
}
