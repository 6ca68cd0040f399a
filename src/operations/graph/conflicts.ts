import { z } from "zod";
import { shortId } from "../../base/ids.ts";
import { dismissConflict } from "../../knowledge/graph/unlink.ts";
import { requireEntry } from "../../store/entries/lookup.ts";
import { refuseRetired } from "../../store/entries/successors.ts";
import { opinionRemark, opinionView, requestOpinions } from "../assist/opinions.ts";
import { flag, ID, scopeOf } from "../inputs.ts";
import { defineOperation } from "../operation.ts";
import { recalled, verdictsOn, viewOf } from "../view.ts";
import { entryLines } from "./link-view.ts";

const VERBS = { duplicate: "seems to repeat", replacement: "seems to replace", contradiction: "contradicts" };
const SHOWN_TO_AGENTS = 15;

export const conflicts = defineOperation({
  name: "conflicts",
  description: "List the standing notes that seem to repeat, replace or contradict one another.",
  examples: ["conflicts"],
  access: "read",
  input: z.object({ all_projects: flag("Every project, not just this one and the global notes.") }),
  async run(input, context) {
    const { openConflicts } = await import("../../knowledge/graph/conflicts.ts");
    const { projects = [undefined] } = scopeOf(input, context);
    const found = projects.flatMap((project) => openConflicts(context.store, project));
    const distinct = new Map(found.map((conflict) => [conflict.older.id + conflict.newer.id, conflict]));
    const notes = new Map(found.flatMap(({ older, newer }) => [older, newer]).map((note) => [note.seq, note]));
    const verdicts = await verdictsOn([...notes.values()], context);
    return {
      problem: await requestOpinions([...distinct.values()], context),
      conflicts: [...distinct.values()].map(({ kind, older, newer }) => ({
        kind,
        older: viewOf(older, context, verdicts.get(older.seq)),
        newer: viewOf(newer, context, verdicts.get(newer.seq)),
        opinion: opinionView({ kind, older, newer }, context),
      })),
    };
  },
  render({ conflicts: all }, style) {
    if (all.length === 0) return "No notes seem to conflict.";
    const shown = style.forAgent ? all.slice(0, SHOWN_TO_AGENTS) : all;
    const blocks = shown.map(({ kind, older, newer, opinion }) =>
      [
        entryLines(newer, style),
        style.paint("warning", VERBS[kind] + opinionRemark(opinion)),
        entryLines(older, style),
      ].join("\n"),
    );
    const next = style.forAgent
      ? `${shown.length} of ${all.length} shown. Supersede the older, or dismiss the pair with relate.`
      : "Settle each with `moorline supersede OLD NEW`, or `moorline conflicts dismiss OLD NEW` if both hold.";
    return `${recalled(blocks.join("\n\n"), style)}\n\n${next}`;
  },
  notices: ({ problem }) => (problem ? [`There are no new verdicts. ${problem}`] : []),
});

export const conflictsDismiss = defineOperation({
  name: "conflicts dismiss",
  description: "Say that two notes both hold, so that they are not reported again.",
  examples: ["conflicts dismiss 3fa9c2 b71e04"],
  access: "write",
  positionals: ["one", "other"],
  input: z.object({ one: ID, other: ID }),
  run(input, { store, author }) {
    return store.write(() => {
      const one = refuseRetired(store, requireEntry(store, input.one));
      const other = refuseRetired(store, requireEntry(store, input.other));
      return { ids: [one.id, other.id], changed: dismissConflict(store, [one, other], author) };
    });
  },
  render: ({ ids }, { paint }) => `${ids.map((id) => paint("id", shortId(id))).join(" and ")} both stand.`,
});
