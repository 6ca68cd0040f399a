import { shortId } from "../../base/ids.ts";
import { clip, oneLine, printable } from "../../base/text.ts";
import { localDay } from "../../base/time.ts";
import { renderMap } from "../../knowledge/claims/map-text.ts";
import type { LoadedMap } from "../../knowledge/claims/maps.ts";
import type { Status } from "../../knowledge/claims/verdict.ts";
import { type Fact, sentenceOf } from "../../knowledge/graph/fact.ts";
import { type Entry, groupOf } from "../../store/entries/entry.ts";
import type { Answer } from "../rank/outcomes/answers.ts";
import { type Budget, charsIn } from "./budget.ts";
import type { Item } from "./fit.ts";
import { answerLine, entryHead, entryLine, type Trust } from "./line.ts";
import { shrink } from "./shrink.ts";

/** The longest text that a pack gives in full. */
const FULL_CHARS = { authored: 8000, message: 1000 };
/** A digest's length in characters: this share of the budget, within these bounds. */
const DIGEST = { least: 360, most: 1500, share: 0.06 };
const INDEX_CHARS = 120;

export interface PackItem extends Item {
  /** Null for a map that is yet to be written. */
  id: string | null;
  kind: Entry["kind"] | "fact";
  status: Status;
  reason?: string;
}

export interface ItemOptions {
  /** The terms that a shortened text should still show. */
  terms: string[];
  budget: Budget;
  /** What is quoted of a message's exchange. */
  answer?: Answer;
}

export function entryItem(entry: Entry, trust: Trust, options: ItemOptions): PackItem {
  const { id, kind, text } = entry;
  const head = entryHead(entry, trust);
  const isShort = text.length <= FULL_CHARS[kind === "message" ? "message" : "authored"];
  return {
    id,
    kind,
    status: trust.status,
    reason: trust.reason,
    section: kind === "decision" ? "decisions" : groupOf(kind) === "notes" ? "notes" : "work",
    forms: {
      full: options.answer ? answerLine(options.answer, trust) : isShort ? `${head} ${indented(text)}` : undefined,
      // In a message, the part that matched is all that is known to matter.
      digest:
        kind === "message"
          ? entryLine(entry, trust, DIGEST.least, options.terms)
          : `${head} ${digestOf(text, options)}`,
      index: entryLine(entry, trust, INDEX_CHARS, options.terms),
    },
  };
}

/** Indents every line but the first, so that stored text cannot pass for a heading or for another entry. */
function indented(text: string): string {
  return printable(text).replace(/\n+/g, "\n  ");
}

function digestOf(whole: string, { terms, budget }: ItemOptions): string {
  const amount = Math.min(Math.max(charsIn(budget) * DIGEST.share, DIGEST.least), DIGEST.most);
  const { text } = shrink(whole, [{ unit: "characters", amount }], { terms });
  return text === whole ? indented(text) : `${oneLine(text)} […]`;
}

export function factItem(fact: Fact): PackItem {
  const since = fact.valid_from === null ? "" : ` (since ${localDay(fact.valid_from)})`;
  const doubt = fact.confidence < 1 ? ` (confidence ${fact.confidence})` : "";
  const line = `- ${clip(oneLine(sentenceOf(fact)), DIGEST.least)}${since}${doubt}`;
  return { id: fact.id, kind: "fact", status: "unchecked", section: "facts", forms: { full: line } };
}

export function mapItem(map: LoadedMap, options: ItemOptions): PackItem {
  const { entry, status, reason } = map;
  const common = { kind: "map", section: "map", reason } as const;
  if (!entry) return { ...common, id: null, status: "unchecked", forms: { full: renderMap(map) } };
  const form = (shown: Parameters<typeof renderMap>[0]): string =>
    `[${shortId(entry.id)}] ${indented(renderMap(shown))}`;
  const bare = { ...map, files: [], entry: undefined };
  return {
    ...common,
    id: entry.id,
    status: status === "FRESH" ? "fresh" : "stale",
    forms: {
      full: entry.text.length <= FULL_CHARS.authored ? form(map) : undefined,
      digest: form({ ...bare, entry: { text: digestOf(entry.text, options) } }),
      index: form({ ...bare, changed: [], added: [], deleted: [] }),
    },
  };
}
