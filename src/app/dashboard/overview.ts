import { z } from "zod";
import { isoTime } from "../../base/time.ts";
import { parseFacts } from "../../knowledge/sessions/ledger-facts.ts";
import { type Context, defineOperation } from "../../operations/operation.ts";
import { type EditableView, editableViewOf, verdictsOn } from "../../operations/view.ts";
import { conversationsHere, openWorkOf, workInHand } from "../../search/inject/last-conversation.ts";
import { fixGroups } from "../../search/recall/fixes/known.ts";
import { errorsIn } from "../../search/recall/fixes/match.ts";
import { fixText } from "../../search/recall/fixes.ts";
import { IS_LEARNT, RULE_SOURCE } from "../../store/entries/learnt.ts";
import { entriesBySeq, hasEntry } from "../../store/entries/lookup.ts";
import { shelvesIn } from "../../store/indexes/shelves.ts";
import type { Project } from "../../store/projects/projects.ts";

/** How many rules, and how many fixes. Older ones move up as these are kept or dismissed. */
const MOST_LEARNT = 50;

export interface OpenWork {
  conversation: string;
  client: string;
  branch: string | null;
  at: string;
  goal: string | null;
  left: string;
}

export interface LearntRule extends EditableView {
  /** The message that stated it, if that is still stored. */
  message: string | null;
}

export interface LearntFix {
  /** The failures that had this error and this remedy, the one that is quoted first. */
  failures: string[];
  /** The `source` to give a note that is made from it, which takes it off this list. */
  source: string;
  text: string;
  at: string;
}

export const overview = defineOperation({
  name: "overview",
  description: "List the project's open work, and the rules and fixes that were learnt in it.",
  examples: [],
  access: "reveal",
  input: z.object({}),
  async run(_input, context): Promise<{ open: OpenWork[]; rules: LearntRule[]; fixes: LearntFix[] }> {
    const project = context.workspace.project();
    if (!project) return { open: [], rules: [], fixes: [] };
    return { open: openWork(project, context), rules: await rules(project, context), fixes: fixes(project, context) };
  },
  render: () => "",
});

/** Chosen as the brief chooses it, except that a conversation counts while it is still running. */
function openWork(project: Project, { store, workspace }: Context): OpenWork[] {
  const past = conversationsHere(store, project, workspace.checkout());
  return workInHand(past).flatMap(({ conversation }) => {
    const { id, client, branch, last_at, ledger } = conversation;
    const left = openWorkOf(conversation);
    const goal = parseFacts(ledger).goal[0]?.text ?? null;
    return left ? { conversation: id, client, branch, at: isoTime(last_at), goal, left } : [];
  });
}

async function rules(project: Project, context: Context): Promise<LearntRule[]> {
  const { store } = context;
  const sql = `SELECT seq FROM entries INDEXED BY entries_preferred
               WHERE shelf IN (SELECT value FROM json_each(?)) AND kind = 'preference' AND ${IS_LEARNT}
               ORDER BY updated_at DESC, seq DESC LIMIT ${MOST_LEARNT}`;
  const learnt = entriesBySeq(store, store.column(sql, noteShelves(project, context)));
  const verdicts = await verdictsOn(learnt, context);
  return learnt.map((rule) => {
    const message = rule.source?.slice(RULE_SOURCE.length) ?? "";
    return {
      ...editableViewOf(rule, context, verdicts.get(rule.seq)),
      message: hasEntry(store, message) ? message : null,
    };
  });
}

function fixes(project: Project, context: Context): LearntFix[] {
  const { store } = context;
  const seqs = errorsIn(store, project).map(({ seq }) => seq);
  if (seqs.length === 0) return [];
  const sql = "SELECT source FROM entries WHERE shelf IN (SELECT value FROM json_each(?)) AND source GLOB ?";
  const kept = new Set(store.column<string>(sql, noteShelves(project, context), `${RULE_SOURCE}*`));
  return fixGroups(store, entriesBySeq(store, seqs))
    .filter(({ failures }) => !failures.some(({ id }) => kept.has(RULE_SOURCE + id)))
    .take(MOST_LEARNT)
    .map(({ fix, failures }) => ({
      failures: [...new Set([fix, ...failures].map(({ id }) => id))],
      source: RULE_SOURCE + fix.id,
      text: fixText(store, fix),
      at: isoTime(fix.created_at),
    }))
    .toArray();
}

function noteShelves({ seq }: Project, { store }: Context): string {
  return JSON.stringify(shelvesIn(store, { projects: [seq], groups: ["notes"] }).map((shelf) => shelf.seq));
}
