import { z } from "zod";
import { shortId } from "../../base/ids.ts";
import { clip, count, oneLine, printable } from "../../base/text.ts";
import { type Link, linksOf } from "../../knowledge/graph/links.ts";
import { exchangeOf } from "../../knowledge/sessions/exchanges.ts";
import { turnsAround } from "../../store/entries/browse.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { entryBySeq, requireEntry, withRevision } from "../../store/entries/lookup.ts";
import { lastSuccessor } from "../../store/entries/successors.ts";
import { historyOf, type RevisionView, renderRevisions } from "../claims/history.ts";
import { flag, ID } from "../inputs.ts";
import { type Context, defineOperation, ONLY_READS, type Style } from "../operation.ts";
import { type EditableView, type EntryView, entryLines, headline, recalled, viewsOf, WITHHELD_TEXT } from "../view.ts";

/** The most text in one answer to an agent. It is well below the size at which clients truncate a tool's output. */
export const AGENT_PAGE_CHARS = 24_000;
const MOST_TURNS = 20;
const AGENT_LINKS = 20;

interface LinkView extends Pick<Link, "type" | "weight" | "reason"> {
  /** Whether the link leads from this entry to the other. */
  outgoing: boolean;
  entry: EntryView;
}

interface GetResult extends EditableView {
  /** The active entry that replaces this one, at the end of its chain of successors. */
  successor?: string;
  offset?: number;
  revisions?: RevisionView[];
  links?: LinkView[];
  before?: EntryView[];
  after?: EntryView[];
  /** For a message, the request that opened its exchange, and the reply that closed it. */
  request?: EntryView;
  reply?: EntryView;
}

export const get = defineOperation({
  name: "get",
  description: "Show one entry in full.",
  examples: ["get 3fa9c2", "get 3fa9c2 --around 3", "get 3fa9c2 --history --links --json"],
  access: "read",
  positionals: ["id"],
  input: z.object({
    id: ID,
    history: flag("Also its revisions."),
    links: flag("Also the entries that are linked to it."),
    around: z.int().min(0).max(MOST_TURNS).optional().describe("For a message, also this many turns before and after."),
    offset: z.int().min(0).optional().describe("Start this many characters into the text."),
  }),
  tool: {
    annotations: ONLY_READS,
    description: "Read one entry in full.",
    fields: { id: "", history: "", links: "", around: "nearby turns", offset: "" },
  },
  async run({ id, history, links, around, offset }, context): Promise<GetResult> {
    const entry = withRevision(context.store, requireEntry(context.store, id));
    const last = lastSuccessor(context.store, entry);
    const [view] = (await viewsOf([entry], context)) as [EntryView];
    const turns = around ? turnsAround(context.store, entry, around) : undefined;
    return {
      ...view,
      text: view.text.slice(offset),
      revision: entry.revision,
      successor: last.state === "active" && last.seq !== entry.seq ? last.id : undefined,
      offset,
      revisions: history ? historyOf(entry, context) : undefined,
      links: links ? await linkedTo(entry, context) : undefined,
      ...(turns && { before: await viewsOf(turns.before, context), after: await viewsOf(turns.after, context) }),
      ...(around === undefined && (await endsOfExchange(entry, context))),
    };
  },
  served: ({ id }) => ({ ids: [id] }),
  render(view, style) {
    const { topic, key, source, author, branch, commit, project, importance } = view;
    const details = Object.entries({
      revision: view.revision,
      successor: view.successor && shortId(view.successor),
      project,
      topic,
      key,
      importance,
      source,
      author,
      branch,
      commit: commit?.slice(0, 10),
      verify: view.verify,
    })
      .filter(([, value]) => value)
      .map(([name, value]) => `${name}: ${oneLine(String(value))}`);
    const text = style.forAgent ? view.text.slice(0, AGENT_PAGE_CHARS) : view.text;
    const parts = [
      ...(view.request ? [`In reply to ${entryLines([view.request], style)}`] : []),
      ...(view.before?.length ? [entryLines(view.before, style)] : []),
      `${headline(view, style)}\n${style.paint("quiet", details.join(", "))}`,
      view.withheld ? WITHHELD_TEXT : printable(text),
      ...(view.after?.length ? [entryLines(view.after, style)] : []),
      ...(view.reply ? [`It ended with ${entryLines([view.reply], style)}`] : []),
      ...(view.links ? [renderLinks(view.links, style)] : []),
      ...(view.revisions ? [renderRevisions(view.revisions, style)] : []),
    ];
    const left = view.text.length - text.length;
    const more = left > 0 ? `\n${count(left, "character")} more from offset ${(view.offset ?? 0) + text.length}.` : "";
    return recalled(parts.join("\n\n"), style) + more;
  },
});

async function endsOfExchange(entry: Entry, context: Context): Promise<Pick<GetResult, "request" | "reply">> {
  const { request, closing } = exchangeOf(context.store, entry);
  const [before] = await viewsOf(request && request.seq < entry.seq ? [request] : [], context);
  const [after] = await viewsOf(closing && closing.seq > entry.seq ? [closing] : [], context);
  return { request: before, reply: after };
}

async function linkedTo({ seq }: Entry, context: Context): Promise<LinkView[]> {
  const links = linksOf(context.store, { seq }).flatMap(({ source, target, type, weight, reason }) => {
    const other = entryBySeq(context.store, source === seq ? target : source);
    return other ? [{ type, weight, reason, outgoing: source === seq, other }] : [];
  });
  const views = await viewsOf(
    links.map(({ other }) => other),
    context,
  );
  return links.map(({ other: _, reason, ...link }, index) => {
    const entry = views[index] as EntryView;
    return { ...link, reason: entry.withheld ? null : reason, entry };
  });
}

function renderLinks(links: LinkView[], style: Style): string {
  const shown = style.forAgent ? links.slice(-AGENT_LINKS) : links;
  const lines = shown.map(({ type, outgoing, reason, entry }) => {
    const why = reason ? `\n  (${clip(oneLine(reason), 200)})` : "";
    const text = entry.withheld ? WITHHELD_TEXT : clip(oneLine(entry.text), 200);
    return `${outgoing ? `${type} ->` : `<- ${type}`} ${headline(entry, style)}\n  ${text}${why}`;
  });
  if (shown.length < links.length) lines.push(`and ${count(links.length - shown.length, "older link")}`);
  return lines.join("\n") || "It has no links.";
}
