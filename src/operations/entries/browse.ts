import { z } from "zod";
import { shortId } from "../../base/ids.ts";
import { clip, count, oneLine } from "../../base/text.ts";
import { statedElsewhere } from "../../knowledge/rules/preferences.ts";
import { countEntries, listEntries, type Tally, tally } from "../../store/entries/browse.ts";
import { STATES } from "../../store/entries/entry.ts";
import type { Selection } from "../../store/entries/filter.ts";
import { shelvesIn } from "../../store/indexes/shelves.ts";
import { projectBySeq } from "../../store/projects/projects.ts";
import { FILTER_INPUT, filterOf, flag, scopeOf, selectionOf } from "../inputs.ts";
import { type Context, defineOperation, ONLY_READS } from "../operation.ts";
import { type EntryView, listing, recalled, viewOf, viewsOf } from "../view.ts";

const MAX_PAGE = 1000;
const SHOWN_PER_FACET = 30;

interface Page {
  total: number;
  next_offset: number | null;
  /** With `fixes`, each has the error and its remedy in one line. */
  entries: (EntryView & { fix?: string })[];
  stated_elsewhere?: string[];
}

export const list = defineOperation({
  name: "list",
  description: "List entries, newest first. Code is left out unless asked for.",
  examples: [
    "list --kind decision",
    "list --tag ops --limit 50 --offset 50",
    "list --tag learnt",
    "list --fixes",
    "list --archived",
  ],
  access: "read",
  accessFor: ({ fixes }) => (fixes ? "reveal" : "read"),
  input: z.object({
    limit: z.int().min(1).max(MAX_PAGE).default(20).describe(`How many entries, up to ${MAX_PAGE}.`),
    offset: z.int().min(0).default(0).describe("How many to skip."),
    ...FILTER_INPUT,
    state: z.enum(STATES).optional().describe("Only entries in this state."),
    fixes: flag("Only the failed commands whose fix is known, each with what made it pass."),
  }),
  tool: {
    set: "maintenance",
    annotations: ONLY_READS,
    description: "Page through entries, newest first.",
    fields: { limit: "", offset: "", in: "", kind: "", tags: "", topic: "", since: "", until: "", archived: "" },
  },
  async run(input, context): Promise<Page> {
    const groups = input.in ?? (input.kind ? undefined : (["notes", "sessions"] as const));
    const retired = input.archived || input.state !== undefined;
    const { shelves, filter } = selectionOf(input, context, { ...scopeOf(input, context), groups, retired });
    const selection = { shelves, filter: { ...filter, state: input.state } };
    if (input.fixes) return pageOfFixes(selection, input, context);
    const entries = listEntries(context.store, selection, input.limit, input.offset);
    const total = countEntries(context.store, selection);
    const end = input.offset + entries.length;
    const stated_elsewhere = statedElsewhere(context.store, entries).map(({ id }) => id);
    const page = { total, next_offset: end < total ? end : null, entries: await viewsOf(entries, context) };
    return { ...page, ...(stated_elsewhere.length > 0 && { stated_elsewhere }) };
  },
  render: ({ entries }, style) =>
    entries.length > 0
      ? listing(entries, style, (text, maxChars, { fix }) => clip(oneLine(fix ?? text), maxChars))
      : "Nothing is stored here that fits.",
  notices: ({ total, next_offset, stated_elsewhere = [] }) => [
    ...stated_elsewhere
      .map(shortId)
      .map(
        (id) =>
          `You stated ${id} in another project too. To have it everywhere: moorline remember "…" --kind preference --global --supersedes ${id}`,
      ),
    ...(next_offset ? [`${count(total, "entry", "entries")} in all; the next page is at offset ${next_offset}.`] : []),
  ],
});

async function pageOfFixes(
  selection: Selection,
  { limit, offset }: { limit: number; offset: number },
  context: Context,
): Promise<Page> {
  const { knownFixes } = await import("../../search/recall/fixes/known.ts");
  const { fixText } = await import("../../search/recall/fixes.ts");
  const all = knownFixes(context.store, selection);
  const end = offset + limit;
  const entries = all
    .slice(offset, end)
    .map((entry) => ({ ...viewOf(entry, context), fix: fixText(context.store, entry) }));
  return { total: all.length, next_offset: end < all.length ? end : null, entries };
}

export const taxonomy = defineOperation({
  name: "taxonomy",
  description: "Count the kinds, topics and tags of each project.",
  examples: ["taxonomy", "taxonomy --project api --since 30d"],
  access: "reveal",
  input: z.object(FILTER_INPUT).omit({ all_projects: true }),
  tool: {
    set: "maintenance",
    annotations: ONLY_READS,
    description: "Count the kinds, topics and tags of each project.",
    fields: {},
  },
  run(input, context) {
    const { store, workspace } = context;
    const scope = scopeOf({ ...input, all_projects: !workspace.isChosen }, context);
    const shelves = shelvesIn(store, { ...scope, groups: scope.groups ?? ["notes", "sessions"] });
    const projects = [...Map.groupBy(shelves, ({ project }) => project)].map(([project, own]) => {
      const selection = { shelves: own.map(({ seq }) => seq), filter: filterOf(input) };
      return {
        name: projectBySeq(store, project)?.name ?? null,
        entries: countEntries(store, selection),
        kinds: tally(store, selection, "kinds"),
        topics: tally(store, selection, "topics"),
        tags: tally(store, selection, "tags"),
      };
    });
    return { projects: projects.filter(({ entries }) => entries > 0).sort((a, b) => b.entries - a.entries) };
  },
  render({ projects }, style) {
    const row = (label: string, tallies: Tally[]): string[] => {
      const shown = tallies.slice(0, SHOWN_PER_FACET).map(({ name, count }) => `${oneLine(name)} ${count}`);
      if (tallies.length > shown.length) shown.push(`and ${tallies.length - shown.length} more`);
      return shown.length > 0 ? [`  ${style.paint("quiet", label.padEnd(6))} ${shown.join(", ")}`] : [];
    };
    const lines = projects.flatMap(({ name, entries, kinds, topics, tags }) => [
      `${style.paint("strong", name ?? "(global)")}  ${count(entries, "entry", "entries")}`,
      ...row("kinds", kinds),
      ...row("topics", topics),
      ...row("tags", tags),
    ]);
    return lines.length > 0 ? recalled(lines.join("\n"), style) : "Nothing is stored yet.";
  },
});
