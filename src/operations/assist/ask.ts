import { z } from "zod";
import { fence } from "../../base/fence.ts";
import { shortId } from "../../base/ids.ts";
import { oneLine } from "../../base/text.ts";
import { hasFailed } from "../../knowledge/claims/verdict.ts";
import { budgetOf } from "../../search/recall/budget.ts";
import { entriesBySeq, hasEntry, requireEntry } from "../../store/entries/lookup.ts";
import { ID } from "../inputs.ts";
import { type Context, defineOperation, type Style } from "../operation.ts";
import { BUDGET_INPUT } from "../recall/budget-input.ts";
import { checkContext, type EntryView, entryLines, recalled, verdictsOn, viewsOf } from "../view.ts";
import { payerOf } from "./payer.ts";

const DEFAULT_TOKENS = 4000;
const LINKED = { entries: 20, chars: 1200, own: 8000 };
const BUDGET = BUDGET_INPUT.budget.describe(`The most tokens of evidence. The default is ${DEFAULT_TOKENS}.`);

interface Evidence {
  /** The entries' text, fenced so that the model treats it as data. */
  text: string;
  ids: string[];
  /** In a recap of one note, that note. `text` then holds the entries linked to it. */
  focus?: string;
}

export interface Answer {
  /**
   * `uncited`: the answer cites none of the given entries. `evidence`: no model answered, so there are only sources.
   */
  outcome: "answered" | "uncited" | "no evidence" | "evidence";
  answer: string | null;
  /** The entries that the answer cites, or all the gathered entries if it cites none. */
  sources: EntryView[];
  /** The ids that the model cited without having been given them. */
  invented: string[];
  problem?: string;
}

const NOTHING: Answer = { outcome: "no evidence", answer: null, sources: [], invented: [] };

export const ask = defineOperation({
  name: "ask",
  description: "Have a language model answer a question from memory, citing its sources.",
  examples: ['ask "why did we drop redis?"', 'ask "how are refunds retried?" --budget 8000 --json'],
  access: "reveal",
  positionals: ["question"],
  input: z.object({
    question: z.string().trim().min(1).max(8000).meta({ stdin: true, description: "`-` reads it from stdin." }),
    budget: BUDGET,
  }),
  async run({ question, budget }, context): Promise<Answer> {
    const evidence = await packFor(question, budget, context);
    if (!evidence) return NOTHING;
    const { answerFrom } = await import("../../models/llm/answer.ts");
    return askModel(() => answerFrom(evidence.text, question, payerOf(context)), evidence, context);
  },
  render,
  notices,
});

export const recap = defineOperation({
  name: "recap",
  description: "Have a language model sum up the project, or one note with its links.",
  examples: ["recap", "recap 3fa9c2"],
  access: "reveal",
  positionals: ["id"],
  input: z.object({ id: ID.optional().describe("The note. Without one, it is the project."), budget: BUDGET }),
  async run({ id, budget }, context): Promise<Answer> {
    const evidence = id ? await noteWithLinks(id, context) : await packFor("", budget, context);
    if (!evidence) return NOTHING;
    if (!context.settings.llm_uses.includes("recap")) {
      return evidenceAlone(evidence, "Recaps by a language model are off. Add recap to the setting llm_uses.", context);
    }
    const { recapOf } = await import("../../models/llm/answer.ts");
    return askModel(() => recapOf(evidence.text, evidence.focus, payerOf(context)), evidence, context);
  },
  render,
  notices,
});

async function packFor(task: string, budget: number | undefined, context: Context): Promise<Evidence | undefined> {
  const { buildPack } = await import("../../search/recall/pack.ts");
  const request = { task, area: "", paths: [], budget: budgetOf({ budget }, DEFAULT_TOKENS) };
  const { mode, shown, text } = await buildPack(request, { ...checkContext(context), globalChats: task !== "" });
  if (mode === "fallback" || shown.size === 0) return undefined;
  // Drop the line after the fence. It only counts omitted entries, and small models copy it into the answer.
  return {
    text: text.slice(0, text.lastIndexOf(">") + 1),
    ids: [...shown.keys()].flatMap(({ id, kind }) => (id && kind !== "fact" ? id : [])),
  };
}

async function noteWithLinks(id: string, context: Context): Promise<Evidence> {
  const { edgesAt, otherEnd } = await import("../../knowledge/graph/edges.ts");
  const { entryLine } = await import("../../search/recall/line.ts");
  const { store } = context;
  const note = requireEntry(store, id);
  const links = edgesAt(store, note.seq, LINKED.entries).flatMap((edge) =>
    entriesBySeq(store, [otherEnd(edge, note.seq)]).map((entry) => ({ edge, entry })),
  );
  const entries = [note, ...links.map(({ entry }) => entry)];
  const verdicts = await verdictsOn(entries, context);
  const lines = links.map(({ edge: { type, source }, entry }) => {
    const [from, to] = (source === note.seq ? [note, entry] : [entry, note]).map((each) => shortId(each.id));
    return `${entryLine(entry, verdicts.get(entry.seq), LINKED.chars)} (${from} ${type} ${to})`;
  });
  return {
    focus: entryLine(note, verdicts.get(note.seq), LINKED.own),
    text: fence(lines.join("\n") || "None."),
    ids: [...new Set(entries.map((entry) => entry.id))],
  };
}

async function askModel(
  asking: () => Promise<string | undefined>,
  evidence: Evidence,
  context: Context,
): Promise<Answer> {
  context.progress("Waiting for the model");
  const { value, problem } = await (await import("../../models/llm/complete.ts")).orProblem(asking());
  if (problem) return evidenceAlone(evidence, problem, context);
  if (!value) return NOTHING;
  const { text, cited, invented } = (await import("../../models/llm/answer.ts")).checkCitations(value, evidence.ids);
  const isCited = cited.length > 0;
  const sources = await sourcesOf(isCited ? cited : evidence.ids, context);
  return { outcome: isCited ? "answered" : "uncited", answer: text, sources, invented };
}

async function evidenceAlone({ ids }: Evidence, problem: string, context: Context): Promise<Answer> {
  return { ...NOTHING, outcome: "evidence", sources: await sourcesOf(ids, context), problem };
}

function sourcesOf(ids: string[], context: Context): Promise<EntryView[]> {
  const { store } = context;
  const entries = ids.filter((id) => hasEntry(store, id)).map((id) => requireEntry(store, id));
  return viewsOf(entries, context);
}

function render({ outcome, answer, sources }: Answer, style: Style): string {
  if (outcome === "no evidence") return "Memory holds no evidence on that.";
  const heading = style.paint("strong", outcome === "answered" ? "Sources" : "What memory holds");
  return recalled([...(answer ? [answer, ""] : []), heading, entryLines(sources, style)].join("\n"), style);
}

function notices({ outcome, sources, invented, problem }: Answer): string[] {
  const doubtful = outcome === "answered" ? sources.filter(({ status }) => hasFailed({ status })) : [];
  return [
    ...(problem ? [`${problem} This is the evidence alone.`] : []),
    ...(outcome === "uncited" ? ["The model cited no entry, so nothing backs what it says."] : []),
    ...(invented.length > 0 ? [`The model cited ${invented.join(", ")}, which it was never given.`] : []),
    ...doubtful.map(({ id, status, reason }) => `The source ${shortId(id)} is ${status}: ${oneLine(reason ?? "")}.`),
  ];
}
