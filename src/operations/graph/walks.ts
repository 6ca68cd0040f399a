import { z } from "zod";
import { otherEnd } from "../../knowledge/graph/edges.ts";
import { findPath, MAX_DEPTH, MAX_NEIGHBOURS, subgraphAround } from "../../knowledge/graph/walks.ts";
import { entriesBySeq, requireEntry } from "../../store/entries/lookup.ts";
import { flag, ID } from "../inputs.ts";
import { defineOperation } from "../operation.ts";
import { recalled, viewsOf } from "../view.ts";
import { LINK_FILTER_INPUT } from "./link-filter.ts";
import { entryLines, linkLine, linkView } from "./link-view.ts";

const ARCHIVED = flag("Also archived and superseded entries.");

export const links = defineOperation({
  name: "links",
  description: "Show an entry's neighbours, or with --depth the subgraph around it.",
  examples: ["links 3fa9c2", "links 3fa9c2 --depth 3 --type depends_on"],
  access: "read",
  positionals: ["id"],
  input: z.object({
    id: ID,
    depth: z.int().min(1).max(MAX_DEPTH).optional().describe("How many links away to go. The default is 1."),
    type: LINK_FILTER_INPUT.type,
    archived: ARCHIVED,
  }),
  async run({ id, depth = 1, type: types, archived: retired }, context) {
    const start = requireEntry(context.store, id);
    const { depths, edges, truncated } = subgraphAround(context.store, start.seq, depth, { types, retired });
    const reached = entriesBySeq(context.store, [...depths.keys()]);
    const depthById = new Map(reached.map((entry) => [entry.id, depths.get(entry.seq)]));
    const entries = (await viewsOf(reached, context)).map((view) => ({ ...view, depth: depthById.get(view.id) }));
    return { id: start.id, entries, links: edges.map((edge) => linkView(edge, context)), truncated };
  },
  render({ entries, links: edges, truncated }, style) {
    if (edges.length === 0) return "It has no such links.";
    // Each link is shown once, under the later of its two entries.
    const order = entries.map(({ id }) => id);
    const blocks = entries.flatMap((entry, position) => [
      entryLines(entry, style),
      ...edges
        .filter(({ from, to }) => Math.max(order.indexOf(from), order.indexOf(to)) === position)
        .filter((edge, index) => index === 0 || !(style.forAgent && edge.automatic))
        .map((edge) => `  ${linkLine(edge, style)}`),
    ]);
    return recalled(blocks.join("\n"), style) + (truncated ? `\nOnly the nearest ${MAX_NEIGHBOURS} are shown.` : "");
  },
});

export const graphPath = defineOperation({
  name: "graph path",
  description: "Find how two entries are connected: by the fewest links, or the strongest.",
  examples: ["graph path 3fa9c2 b71e04", "graph path 3fa9c2 b71e04 --strongest"],
  access: "read",
  positionals: ["from", "to"],
  input: z.object({
    from: ID,
    to: ID,
    strongest: flag("The path whose weights have the greatest product."),
    ...LINK_FILTER_INPUT,
    archived: ARCHIVED,
  }),
  async run({ from, to, strongest, type: types, origin, min_weight: minWeight, archived: retired }, context) {
    const { store } = context;
    const ends: [number, number] = [requireEntry(store, from).seq, requireEntry(store, to).seq];
    const { path, gaveUp } = findPath(store, ends, { strongest, types, origin, minWeight, retired });
    const seqs = path ? [ends[0]] : [];
    for (const edge of path?.edges ?? []) seqs.push(otherEnd(edge, seqs.at(-1) as number));
    return {
      found: path !== undefined,
      strength: path?.strength ?? 0,
      truncated: gaveUp,
      entries: await viewsOf(entriesBySeq(store, seqs), context),
      links: (path?.edges ?? []).map((edge) => linkView(edge, context)),
    };
  },
  render({ found, entries, links: edges }, style) {
    if (!found) return `No path of up to ${MAX_DEPTH} links was found.`;
    const steps = entries.map((entry, position) => {
      const edge = edges[position];
      return entryLines(entry, style) + (edge ? `\n  ${linkLine(edge, style)}` : "");
    });
    return recalled(steps.join("\n"), style);
  },
  notices: ({ truncated }) => (truncated ? ["The search stopped at its limit. Narrow it to one type of link."] : []),
});
