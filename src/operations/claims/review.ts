import { z } from "zod";
import { count } from "../../base/text.ts";
import type { Opinion } from "../../extras/assist/findings.ts";
import { notesThatMayCite } from "../../knowledge/claims/notes.ts";
import { hasFailed, UNCHECKED } from "../../knowledge/claims/verdict.ts";
import { openConflicts } from "../../knowledge/graph/conflicts.ts";
import type { Conflict } from "../../knowledge/graph/find-conflicts.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import { shelvesIn } from "../../store/indexes/shelves.ts";
import {
  findingLines,
  findingViews,
  opinionRemark,
  opinionView,
  proposalLines,
  proposalViews,
} from "../assist/opinions.ts";
import { describeConflict } from "../conflict-view.ts";
import { scopeOf } from "../inputs.ts";
import { defineOperation } from "../operation.ts";
import { type EditableView, type EntryView, editableViewOf, entryLines, verdictsOn } from "../view.ts";

export interface ConflictPair {
  kind: Conflict["kind"];
  older: EntryView;
  newer: EntryView;
  opinion?: Opinion;
}

export const review = defineOperation({
  name: "review",
  description: "List the notes that need a decision: contradicted, stale, in conflict, or put up by a language model.",
  examples: ["review", "review --limit 100 --json"],
  access: "read",
  input: z.object({ limit: z.int().min(0).default(20).describe("How many of each sort to list.") }),
  // Unlike `check`, this uses cached verdicts, as every other read does.
  async run({ limit }, context) {
    const { store } = context;
    const scope = scopeOf({}, context);
    const shelves = shelvesIn(store, { ...scope, groups: ["notes"] }).map(({ seq }) => seq);
    const notes = entriesBySeq(store, notesThatMayCite(store, shelves));
    const verdicts = await verdictsOn(notes, context);
    const failing = notes.filter(({ seq }) => hasFailed(verdicts.get(seq) ?? UNCHECKED));
    const { contradicted = [], stale = [] } = Object.groupBy(failing, ({ seq }) => verdicts.get(seq)?.status ?? "");
    const found = (scope.projects ?? []).flatMap((project) => openConflicts(store, project));
    const conflicts = [...new Map(found.map((pair) => [pair.older.id + pair.newer.id, pair])).values()];
    const view = (entry: (typeof notes)[number]): EditableView =>
      editableViewOf(entry, context, verdicts.get(entry.seq));
    const findings = findingViews(context);
    const proposed = proposalViews(context);
    return {
      counts: {
        contradicted: contradicted.length,
        stale: stale.length,
        conflicts: conflicts.length,
        findings: findings.length,
        proposed: proposed.length,
      },
      findings: findings.slice(0, limit),
      proposed: proposed.slice(0, limit),
      contradicted: contradicted.slice(0, limit).map(view),
      stale: stale.slice(0, limit).map(view),
      conflicts: conflicts.slice(0, limit).map(
        (pair): ConflictPair => ({
          kind: pair.kind,
          older: view(pair.older),
          newer: view(pair.newer),
          opinion: opinionView(pair, context),
        }),
      ),
    };
  },
  render({ counts, contradicted, stale, conflicts, findings, proposed }, style) {
    if (Object.values(counts).every((amount) => amount === 0)) return "No note needs a decision.";
    const pairs = conflicts.map(({ kind, older, newer, opinion }) => {
      const relation = style.paint(
        "warning",
        describeConflict({ id: newer.id, kind, newer: true }) + opinionRemark(opinion),
      );
      return [entryLines([older], style), relation, entryLines([newer], style)].join("\n");
    });
    const summary =
      `${counts.contradicted} contradicted, ${counts.stale} stale, ${count(counts.conflicts, "conflict")}. ` +
      "Settle them with confirm, revise, forget, supersede or conflicts dismiss, or in `moorline view`.";
    const own =
      counts.contradicted + counts.stale + counts.conflicts > 0
        ? [entryLines([...contradicted, ...stale], style), ...pairs, summary]
        : [];
    return [...own, findingLines(findings, style), proposalLines(proposed, style)].filter(Boolean).join("\n\n");
  },
});
