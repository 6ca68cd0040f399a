import { z } from "zod";
import { shortId } from "../../base/ids.ts";
import { clip, count, oneLine } from "../../base/text.ts";
import { overviewOf } from "../../knowledge/graph/overview.ts";
import { findModel } from "../../models/embed/models.ts";
import { spaceFor, vectorKey } from "../../models/embed/spaces.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { groupOf } from "../../store/entries/entry.ts";
import { selectedSeqs } from "../../store/entries/filter.ts";
import { entriesBySeq, requireEntry } from "../../store/entries/lookup.ts";
import { entriesOn, shelvesIn } from "../../store/indexes/shelves.ts";
import { readVectors } from "../../store/indexes/vectors.ts";
import { FILTER_INPUT, ID, scopeOf, selectionOf } from "../inputs.ts";
import { type Context, defineOperation } from "../operation.ts";
import { type EntryView, viewOf } from "../view.ts";
import { LINK_FILTER_INPUT } from "./link-filter.ts";
import { linkLine, linkView } from "./link-view.ts";

const MAX_POINTS = 2000;
const LABEL_CHARS = 160;

/** The few fields of an entry that a graph drawing needs. */
export type Dot = Pick<EntryView, "id" | "kind" | "state" | "importance"> & { label: string };

const limit = (fallback: number): z.ZodDefault<z.ZodInt> =>
  z.int().min(1).max(MAX_POINTS).default(fallback).describe(`How many entries, up to ${MAX_POINTS}.`);

function dotOf(entry: Entry, context: Context): Dot {
  const { id, kind, state, importance, text } = viewOf(entry, context);
  return { id, kind, state, importance, label: clip(oneLine(text.slice(0, 4 * LABEL_CHARS)), LABEL_CHARS) };
}

export const graphShow = defineOperation({
  name: "graph show",
  description: "Give a bounded part of the graph: the notes linked by hand, then the newest, with their neighbours.",
  examples: ["graph show --origin manual", "graph show --around 3fa9c2 --min-weight 0.5 --json"],
  access: "read",
  input: z.object({
    around: ID.optional().describe("Start from this entry alone."),
    ...LINK_FILTER_INPUT,
    limit: limit(200),
  }),
  run({ around, type: types, origin, min_weight: minWeight, limit }, context) {
    const { store } = context;
    const shelves = shelvesIn(store, { ...scopeOf({}, context), groups: ["notes"] });
    const { seqs, edges, truncated } = overviewOf(store, {
      shelves: shelves.map(({ seq }) => seq),
      types,
      origin,
      minWeight,
      limit,
      around: around ? requireEntry(store, around).seq : undefined,
    });
    return {
      notes: entriesOn(shelves),
      entries: entriesBySeq(store, seqs).map((entry) => dotOf(entry, context)),
      links: edges.map((edge) => linkView(edge, context)),
      truncated,
    };
  },
  render: ({ entries, links }, style) =>
    [
      ...links.map((link) => linkLine(link, style)),
      `${count(links.length, "link")} among ${count(entries.length, "entry", "entries")}.`,
    ].join("\n"),
  notices: ({ truncated }) => (truncated ? ["There is more. Raise --limit, or narrow it."] : []),
});

export const graphProjection = defineOperation({
  name: "graph projection",
  description: "Place an even sample of entries on a plane, so that those alike in meaning lie close together.",
  examples: ["graph projection --json", "graph projection --in code --limit 1000"],
  access: "read",
  input: z.object({ limit: limit(500), ...FILTER_INPUT }),
  async run(input, context) {
    const { store, settings } = context;
    const model = findModel(settings.model);
    const seqs = selectedSeqs(store, selectionOf(input, context)).sort((a, b) => a - b);
    const size = Math.min(input.limit, seqs.length);
    const sample = Array.from({ length: size }, (_, index) => seqs[Math.floor((index * seqs.length) / size)] as number);
    const embedded = entriesBySeq(store, sample).flatMap((entry) => {
      const vectors = readVectors(
        store,
        entry.hash,
        vectorKey(model, spaceFor(model, groupOf(entry.kind), "clustering")),
      );
      return vectors?.length ? [{ dot: dotOf(entry, context), vectors }] : [];
    });
    const { project } = await import("../../models/embed/projection.ts");
    const places = await project(
      embedded.map(({ vectors }) => vectors),
      model.dimensions,
    );
    const points = embedded.map(({ dot }, index) => {
      const [x = 0, y = 0] = places[index] ?? [];
      return { ...dot, x, y };
    });
    return { total: seqs.length, unembedded: size - points.length, points };
  },
  render({ points }, { paint }) {
    const lines = points.map(
      ({ id, x, y, label }) =>
        `${paint("id", shortId(id))} ${x.toFixed(2).padStart(6)} ${y.toFixed(2).padStart(6)} ${label}`,
    );
    return lines.join("\n") || "Nothing is embedded here yet.";
  },
  notices: ({ unembedded }) => (unembedded > 0 ? [`${unembedded} of the sample are not embedded yet.`] : []),
});
