import { shortId } from "../base/ids.ts";
import { clip, oneLine, printable } from "../base/text.ts";
import { isoTime } from "../base/time.ts";
import { type Fact, sentenceOf } from "../graph/fact.ts";
import { factsAbout } from "../graph/facts-in-query.ts";
import { type Entry, groupOf } from "../memory/entry.ts";
import { renderMap } from "../verify/map-text.ts";
import { type LoadedMap, loadMap } from "../verify/maps.ts";
import { staysInside } from "../verify/tree.ts";
import type { CheckContext, Status } from "../verify/verdict.ts";
import type { Budget } from "./budget.ts";
import { type Fitted, fitItems, type Item } from "./fit.ts";
import { type Gathered, gatherFocused, gatherRecap, keyNotes, plain, projectsOf } from "./gather.ts";
import { entryHead, entryLine, type Standing } from "./line.ts";
import { shrink } from "./shrink.ts";
import { checkAll } from "./standing.ts";

/** A longer text is never given in full. */
const FULL_CHARS = { authored: 8000, message: 1000 };
const DIGEST_CHARS = 360;
const INDEX_CHARS = 120;
/** So many entries go before the facts. */
const BEFORE_FACTS = 4;
const MOST_FACTS = 15;

export interface PackRequest {
  task: string;
  area: string;
  /** From the project's root. */
  paths: string[];
  budget: Budget;
}

export interface PackItem extends Item {
  /** Null for a map that is yet to be written. */
  id: string | null;
  kind: Entry["kind"] | "fact";
  status: Status;
  reason?: string;
}

export interface Pack extends Fitted<PackItem> {
  /** `fallback` is a focused pack for which nothing matched. */
  mode: "focused" | "recap" | "fallback";
  keywordsOnly?: string;
}

export async function buildPack({ task, area, paths, budget }: PackRequest, context: CheckContext): Promise<Pack> {
  const text = [task, area].filter(Boolean).join("\n");
  const map = area ? await loadMap(area, context) : undefined;
  const areaPaths = [...(map?.files ?? []), ...(area && staysInside(area) ? [map?.area ?? area] : [])];
  const isFocused = text !== "" || paths.length > 0;
  const { found, terms, keywordsOnly }: Gathered = isFocused
    ? await gatherFocused({ text, paths, areaPaths }, context)
    : { found: gatherRecap(context), terms: [] };
  const facts = factsAbout(context.store, projectsOf(context), text).slice(0, MOST_FACTS);

  const isMiss = found.length === 0 && facts.length === 0 && !map?.entry;
  const mode = !isFocused ? "recap" : isMiss ? "fallback" : "focused";
  // What is pinned holds for every task.
  const standing = isFocused ? keyNotes(context).filter(({ pinned }) => pinned || isMiss) : [];
  const candidates = [...found, ...standing.map(plain)].filter(({ entry }) => entry.seq !== map?.entry?.seq);
  const overtakers = new Map(found.map(({ entry, overtakenBy }) => [entry.seq, overtakenBy?.id]));
  const checked = await checkAll(
    candidates.map(({ entry }) => entry),
    context,
  );
  const items = checked.map(({ entry, standing }) =>
    entryItem(entry, { ...standing, newer: standing.newer ?? overtakers.get(entry.seq) }, terms),
  );
  items.splice(BEFORE_FACTS, 0, ...facts.map(factItem));
  const remark = [openingRemark(mode, items.length > 0), keywordsOnly && "Keywords only."].filter(Boolean).join(" ");
  return { ...fitItems(map ? [mapItem(map, terms), ...items] : items, budget, remark), mode, keywordsOnly };
}

function openingRemark(mode: Pack["mode"], hasItems: boolean): string {
  if (mode === "fallback") return hasItems ? "Nothing matched, so these are the key notes." : "Nothing matched.";
  return mode === "recap" && !hasItems ? "There are no notes or diary entries for this project yet." : "";
}

function entryItem(entry: Entry, standing: Standing, terms: string[]): PackItem {
  const { id, kind, text } = entry;
  const head = entryHead(entry, standing);
  const isShort = text.length <= FULL_CHARS[kind === "message" ? "message" : "authored"];
  return {
    ...{ id, kind, status: standing.status, reason: standing.reason },
    section: kind === "decision" ? "decisions" : groupOf(kind) === "notes" ? "notes" : "work",
    forms: {
      full: isShort ? `${head} ${indented(text)}` : undefined,
      // In a message, the part that matched is all that is known to matter.
      digest: kind === "message" ? entryLine(entry, standing, DIGEST_CHARS, terms) : `${head} ${digestOf(text, terms)}`,
      index: entryLine(entry, standing, INDEX_CHARS, terms),
    },
  };
}

/** Stored text cannot pass for a heading or for another entry. */
function indented(text: string): string {
  return printable(text).replace(/\n+/g, "\n  ");
}

function digestOf(whole: string, terms: string[]): string {
  const { text } = shrink(whole, [{ unit: "characters", amount: DIGEST_CHARS }], { terms });
  return text === whole ? indented(text) : `${oneLine(text)} […]`;
}

function factItem(fact: Fact): PackItem {
  const since = fact.valid_from === null ? "" : ` (since ${isoTime(fact.valid_from).slice(0, 10)})`;
  const doubt = fact.confidence < 1 ? ` (confidence ${fact.confidence})` : "";
  const line = `- ${clip(oneLine(sentenceOf(fact)), DIGEST_CHARS)}${since}${doubt}`;
  return { id: fact.id, kind: "fact", status: "unchecked", section: "facts", forms: { full: line } };
}

function mapItem(map: LoadedMap, terms: string[]): PackItem {
  const { entry, status, reason } = map;
  const common = { kind: "map", section: "map", reason } as const;
  if (!entry) return { ...common, id: null, status: "unchecked", forms: { full: renderMap(map) } };
  const form = (shown: Parameters<typeof renderMap>[0]): string =>
    `[${shortId(entry.id)}] ${indented(renderMap(shown))}`;
  const bare = { ...map, files: [], entry: undefined };
  return {
    ...{ ...common, id: entry.id, status: status === "FRESH" ? "fresh" : "stale" },
    forms: {
      full: entry.text.length <= FULL_CHARS.authored ? form(map) : undefined,
      digest: form({ ...bare, entry: { text: digestOf(entry.text, terms) } }),
      index: form({ ...bare, changed: [], added: [], deleted: [] }),
    },
  };
}
