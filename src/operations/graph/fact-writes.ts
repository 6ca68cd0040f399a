import { z } from "zod";
import { UsageError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { localDay, parseTime } from "../../base/time.ts";
import type { Fact } from "../../knowledge/graph/fact.ts";
import { requireFact } from "../../knowledge/graph/fact-queries.ts";
import { refuseChunk } from "../../store/entries/edit.ts";
import { requireEntry } from "../../store/entries/lookup.ts";
import { refuseRetired } from "../../store/entries/successors.ts";
import { GLOBAL } from "../../store/projects/projects.ts";
import { purgeEntries } from "../../transfer/purge/purge.ts";
import { flag } from "../inputs.ts";
import { defineOperation } from "../operation.ts";
import { redactionNotice } from "../view.ts";
import { factLines, factView } from "./fact-view.ts";

const FACT_ID = z.string().describe("A fact's id, or the start of it.");
const OTHERS_SHOWN = 3;

export const factAdd = defineOperation({
  name: "fact add",
  description: "Record a fact as subject, predicate and object, with the time in which it holds.",
  examples: [
    'fact add billing-api "runs on" "Node 22" --from 2026-01-10',
    'fact add billing-api "runs on" "Node 24" --replace --entry 3fa9c2',
  ],
  access: "write",
  positionals: ["subject", "predicate", "object"],
  input: z.object({
    subject: z.string().describe("The name that it is about."),
    predicate: z.string().describe("The relation, such as `depends on`."),
    object: z.string().describe("Another name, or a value."),
    subject_type: z.string().optional().describe("What the subject is, such as service or person."),
    object_type: z.string().optional().describe("What the object is."),
    confidence: z.number().min(0).max(1).optional().describe("From 0 to 1. The default is 1."),
    from: z.string().optional().describe("When it began to hold. The default is now."),
    to: z.string().optional().describe("When it stopped holding."),
    entry: z.string().optional().describe("The id of the entry that supports it."),
    replace: flag("End the open facts with this subject and predicate where this one begins."),
    global: flag("For every project, not just this one."),
  }),
  async run({ from, to, entry: support, replace, global, ...words }, context) {
    const { addFact, factsLike, invalidateFact } = await import("../../knowledge/graph/facts.ts");
    const { store, workspace, author } = context;
    const window = { valid_from: from ? parseTime(from) : undefined, valid_to: to ? parseTime(to) : undefined };
    const project = global ? GLOBAL : workspace.ensureProject().seq;
    return store.write(() => {
      const entry = support ? refuseChunk(refuseRetired(store, requireEntry(store, support))).seq : undefined;
      const { outcome, redacted, ...added } = addFact(store, { ...words, ...window, project, entry, author });
      // `addFact` returns no fact only if it is given the id of a purged one, and no id is given here.
      const fact = added.fact as Fact;
      const copies = new Set(factsLike(store, fact).map(({ id }) => id));
      const others = factsLike(store, { ...fact, object: undefined }).filter(
        ({ id, valid_to }) => valid_to === null && !copies.has(id),
      );
      const start = (outcome === "created" ? fact.valid_from : window.valid_from) ?? Date.now();
      const ended = replace ? others.map((other) => invalidateFact(store, other, start)) : [];
      return {
        ...factView(fact, context),
        created: outcome === "created",
        outcome,
        redacted,
        ended: ended.map((other) => factView(other, context)),
        others: replace ? [] : others.slice(-OTHERS_SHOWN).map((other) => factView(other, context)),
      };
    });
  },
  render({ id, outcome, ended, others }, style) {
    const verb = { created: "Added", updated: "Updated", duplicate: "Already known as", purged: "Purged" }[outcome];
    return [
      `${verb} fact ${style.paint("id", shortId(id))}.`,
      ...(ended.length > 0 ? ["It ended:", factLines(ended, style)] : []),
      ...(others.length > 0
        ? ["These stand beside it; invalidate any that it replaces:", factLines(others, style)]
        : []),
    ].join("\n");
  },
  notices: ({ redacted }) => redactionNotice(redacted),
});

export const factInvalidate = defineOperation({
  name: "fact invalidate",
  description: "Say that a fact no longer holds. It stays in the timeline.",
  examples: ["fact invalidate 9c41d0", "fact invalidate 9c41d0 --to 2026-03-31"],
  access: "write",
  positionals: ["id"],
  input: z.object({ id: FACT_ID, to: z.string().optional().describe("When it stopped holding. The default is now.") }),
  async run({ id, to }, context) {
    const { invalidateFact } = await import("../../knowledge/graph/facts.ts");
    const { store } = context;
    return store.write(() => {
      const fact = requireFact(store, id);
      const now = Math.max(Date.now(), fact.valid_from ?? 0);
      const end = to ? parseTime(to) : Math.min(now, fact.valid_to ?? now);
      const changed = end !== fact.valid_to;
      return { ...factView(changed ? invalidateFact(store, fact, end) : fact, context), changed };
    });
  },
  render: ({ id, valid_to, changed }, { paint }) =>
    `Fact ${paint("id", shortId(id))} ${changed ? "ends" : "had already ended"} on ${valid_to && localDay(valid_to)}.`,
});

export const factPurge = defineOperation({
  name: "fact purge",
  description: "Destroy a fact for good.",
  examples: ["fact purge 9c41d0 --yes"],
  access: "write",
  positionals: ["id"],
  input: z.object({ id: FACT_ID, yes: flag("Do not ask.") }),
  async run(input, { store, confirm }) {
    const { id } = requireFact(store, input.id);
    if (!input.yes && !(await confirm(`Destroy fact ${shortId(id)} for good?`))) {
      throw new UsageError("Nothing was purged. A purge cannot be undone, so confirm it with --yes.");
    }
    const { deleteFact } = await import("../../knowledge/graph/facts.ts");
    deleteFact(store, id);
    // Purging no entries still clears the deleted fact's pages out of SQLite's log.
    purgeEntries(store, []);
    return { id };
  },
  render: ({ id }, { paint }) => `Purged fact ${paint("id", shortId(id))}.`,
});
