import type { CheckContext } from "../../knowledge/claims/verdict.ts";
import { verdictsFor } from "../../knowledge/claims/verdicts.ts";
import { openConflicts } from "../../knowledge/graph/conflicts.ts";
import { canConflict } from "../../knowledge/graph/find-conflicts.ts";
import { pruneLinks } from "../../knowledge/graph/upkeep.ts";
import { orProblem } from "../../models/llm/complete.ts";
import type { Payer } from "../../models/llm/meter.ts";
import { routeFor } from "../../models/llm/routes.ts";
import type { Store } from "../../store/db/store.ts";
import { listEntries } from "../../store/entries/browse.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { isLearnt } from "../../store/entries/learnt.ts";
import { shelvesIn } from "../../store/indexes/shelves.ts";
import type { Plan, Unresolved } from "./step.ts";
import { batchesOf, suggest } from "./suggest.ts";
import { objectionTo, protectionReason, type Suggestion, stepOf, wasDismissed } from "./vet.ts";

export interface ProposeRequest {
  project: number;
  /** How many of the newest notes a model reads, beside those in conflict. With 0 it reads none. */
  limit: number;
  onBatch(done: number, total: number): void;
}

export interface Proposed {
  plan: Plan;
  open: Unresolved[];
  /** How many notes a model read. */
  read: number;
  problem?: string;
}

export function noteShelves(store: Store, project: number, retired: boolean): number[] {
  return shelvesIn(store, { projects: [project], groups: ["notes"], retired }).map(({ seq }) => seq);
}

export async function proposeSteps(request: ProposeRequest, context: CheckContext & Payer): Promise<Proposed> {
  const { store } = context;
  const conflicts = openConflicts(store, request.project).filter(({ older, newer }) => older.project === newer.project);
  const pairs = conflicts.map(({ newer, older }) => [newer, older]);
  const { suggestions, read, problem } = await askModel(request, pairs, context);
  const isCovered = (pair: Entry[]): boolean =>
    suggestions.some(({ notes }) => pair.every(({ seq }) => notes.some((note) => note.seq === seq)));
  const unsettled = conflicts.filter(({ older, newer }) => !isCovered([older, newer]));
  const all = [
    ...suggestions,
    ...unsettled.map(({ kind, older, newer }): Suggestion => {
      // Of two duplicates, the longer note is kept.
      const notes = older.text.length > newer.text.length ? [older, newer] : [newer, older];
      return {
        kind: kind === "duplicate" ? "supersede" : "unsure",
        notes,
        texts: [],
        reason: "They say nearly the same.",
      };
    }),
  ].filter(({ notes }) => !wasDismissed(store, notes));

  const involved = all.flatMap(({ notes }) => notes);
  const verdicts = await verdictsFor(involved, context);
  const uses = Map.groupBy(involved, ({ seq }) => seq);
  const plan: Plan = { steps: [], dangling: pruneLinks(store, noteShelves(store, request.project, true), 0, false) };
  const open: Unresolved[] = [];
  for (const suggestion of all) {
    const isAmbiguous = suggestion.notes.some(({ seq }) => uses.get(seq)?.length !== 1);
    const reason =
      objectionTo(store, suggestion, verdicts) ?? (isAmbiguous && "one could be tidied in more than one way");
    if (reason) open.push({ ids: suggestion.notes.map(({ id }) => id), reason });
    else plan.steps.push(stepOf(store, suggestion));
  }
  return { plan, open, read, problem };
}

async function askModel(
  { project, limit, onBatch }: ProposeRequest,
  pairs: Entry[][],
  payer: Payer,
): Promise<{ suggestions: Suggestion[]; read: number; problem?: string }> {
  const { store, settings } = payer;
  const asked = { suggestions: [] as Suggestion[], read: 0 };
  if (limit === 0 || !routeFor("summary", settings)) return asked;
  const kinds: Entry["kind"][] = ["note", "decision", "preference", "gotcha"];
  const newest = listEntries(store, { shelves: noteShelves(store, project, false), filter: { kinds } }, limit);
  const notes = [...pairs.slice(0, limit).flat(), ...newest].filter(
    (note) => canConflict(note) && !isLearnt(note) && !protectionReason(store, note),
  );
  const batches = batchesOf(store, notes, pairs);
  for (const [done, batch] of batches.entries()) {
    onBatch(done, batches.length);
    const { value, problem } = await orProblem(suggest(batch, payer));
    if (!value) return { ...asked, problem };
    asked.suggestions.push(...value);
    asked.read += batch.length;
  }
  return asked;
}
