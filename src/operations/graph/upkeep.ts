import { z } from "zod";
import { count, oneLine } from "../../base/text.ts";
import { hasModel } from "../../models/embed/queue.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import { shelvesIn } from "../../store/indexes/shelves.ts";
import { finishJobs, flag, scopeOf, WAIT } from "../inputs.ts";
import { type Context, defineOperation } from "../operation.ts";
import { type EntryView, recalled, viewsOf } from "../view.ts";
import { entryLines, linkLine, linkView } from "./link-view.ts";

const SAMPLE = 10;
const MAX_TOPICS = 50;
const ALL_PROJECTS = flag("Every project, not just this one and the global notes.");
const YES = flag("Do it. Without this, it is a dry run.");
const DRY_RUN = "Nothing was changed; go ahead with --yes.";

const upkeep = () => import("../../knowledge/graph/upkeep.ts");

function noteShelves(input: { all_projects?: boolean }, context: Context): number[] {
  return shelvesIn(context.store, { ...scopeOf(input, context), groups: ["notes"], retired: true }).map(
    ({ seq }) => seq,
  );
}

export const graphHealth = defineOperation({
  name: "graph health",
  description: "Count the links, and show orphans, dangling links and hubs.",
  examples: ["graph health"],
  access: "read",
  input: z.object({ all_projects: ALL_PROJECTS }),
  async run(input, context) {
    const { orphans, dangling, hubs, ...totals } = (await upkeep()).healthOf(
      context.store,
      noteShelves(input, context),
    );
    const show = (seqs: number[]): Promise<EntryView[]> => viewsOf(entriesBySeq(context.store, seqs), context);
    const showHub = async ({ seq, links }: (typeof hubs)[number]): Promise<(EntryView & { links: number })[]> =>
      (await show([seq])).map((view) => ({ ...view, links }));
    return {
      ...totals,
      orphans: { count: orphans.length, latest: await show(orphans.slice(0, SAMPLE)) },
      dangling: {
        automatic: dangling.automatic,
        manual: dangling.manual.length,
        links: dangling.manual.slice(0, SAMPLE).map((edge) => linkView({ ...edge, automatic: false }, context)),
      },
      hubs: (await Array.fromAsync(hubs, showHub)).flat(),
    };
  },
  render({ notes, manual, automatic, orphans, dangling, hubs }, style) {
    const section = (title: string, lines: string[]): string =>
      [style.paint("strong", title), ...(lines.length > 0 ? [recalled(lines.join("\n"), style)] : [])].join("\n");
    return [
      `${count(notes, "note")}, with ${count(manual, "manual link")} and ${count(automatic, "automatic link")}.`,
      section(
        `${count(orphans.count, "orphan")}`,
        orphans.latest.map((view) => entryLines(view, style)),
      ),
      section(
        `${count(dangling.manual, "manual link")} and ${dangling.automatic} automatic to a retired entry`,
        dangling.links.map((edge) => linkLine(edge, style)),
      ),
      section(
        count(hubs.length, "hub"),
        hubs.map((hub) => `${entryLines(hub, style)}\n  ${hub.links} links`),
      ),
    ].join("\n\n");
  },
});

export const graphPrune = defineOperation({
  name: "graph prune",
  description: "Delete the automatic links that lead to retired entries, or are weak.",
  examples: ["graph prune", "graph prune --below 0.3 --yes"],
  access: "write",
  input: z.object({
    below: z.number().min(0).max(1).optional().describe("Also those that weigh less than this."),
    all_projects: ALL_PROJECTS,
    yes: YES,
  }),
  async run(input, context) {
    const { below = 0, yes = false } = input;
    return {
      dry_run: !yes,
      links: (await upkeep()).pruneLinks(context.store, noteShelves(input, context), below, yes),
    };
  },
  render: ({ dry_run, links }) =>
    dry_run
      ? `Would delete ${count(links, "automatic link")}. ${DRY_RUN}`
      : `Deleted ${count(links, "automatic link")}.`,
});

export const graphRebuild = defineOperation({
  name: "graph rebuild",
  description: "Make the automatic links afresh, and look for conflicts again.",
  examples: ["graph rebuild", "graph rebuild --yes --wait"],
  access: "write",
  input: z.object({ all_projects: ALL_PROJECTS, yes: YES, wait: WAIT }),
  async run(input, context) {
    const { dropAutomaticLinks, queueRelinking, relinkByWords, activeNotes } = await upkeep();
    const { store, settings, progress } = context;
    const shelves = noteShelves(input, context);
    const notes = activeNotes(store, shelves);
    const semantic = hasModel(settings);
    const result = { dry_run: !input.yes, notes: notes.length, semantic, pending: semantic && !input.wait };
    if (!input.yes) return { ...result, pending: false };
    store.write(() => {
      dropAutomaticLinks(store, shelves);
      if (semantic) queueRelinking(store, shelves);
    });
    if (semantic && input.wait) await finishJobs(context);
    for (const done of semantic ? [] : relinkByWords(store, notes, settings.tag_patterns)) {
      if (done < notes.length) progress(`${done} of ${notes.length} linked`);
    }
    return result;
  },
  render({ dry_run, notes, pending }) {
    if (dry_run) return `Would link ${count(notes, "note")} afresh. ${DRY_RUN}`;
    return pending ? `Linking ${count(notes, "note")} in the background.` : `Linked ${count(notes, "note")} afresh.`;
  },
  notices: ({ semantic }) =>
    semantic ? [] : ["No model is installed, so meaning plays no part. Run `moorline setup`."],
});

export const graphTopics = defineOperation({
  name: "graph topics",
  description: "List the topics and tags that several projects share.",
  examples: ["graph topics"],
  access: "reveal",
  input: z.object({}),
  run: async (_input, { store }) => ({ topics: (await upkeep()).sharedTopics(store, MAX_TOPICS) }),
  render({ topics }, style) {
    const lines = topics.map(
      ({ name, projects, notes }) =>
        `${style.paint("strong", oneLine(name))}: ${count(notes, "note")} in ${projects.join(", ")}`,
    );
    return lines.length > 0 ? recalled(lines.join("\n"), style) : "No two projects share a topic or a tag.";
  },
});
