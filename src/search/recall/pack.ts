import { loadMap } from "../../knowledge/claims/maps.ts";
import { staysInside } from "../../knowledge/claims/tree.ts";
import type { Fact } from "../../knowledge/graph/fact.ts";
import { factsAbout } from "../../knowledge/graph/facts-in-query.ts";
import { entryBySeq } from "../../store/entries/lookup.ts";
import type { Budget } from "./budget.ts";
import { type Fitted, fitItems } from "./fit.ts";
import { asRelevant, type Gathered, gatherFocused, gatherRecap, keyNotes } from "./gather.ts";
import { checkAndOrder } from "./order.ts";
import { entryItem, factItem, mapItem, type PackItem } from "./pack-items.ts";
import { isGlobalChat, projectsOf, type RecallContext } from "./scope.ts";

/** How many entries are given room before the facts are. */
const BEFORE_FACTS = 4;
const MOST_FACTS = 15;

export interface PackRequest {
  task: string;
  area: string;
  /** Files or folders, relative to the project's root. */
  paths: string[];
  budget: Budget;
}

export interface Pack extends Fitted<PackItem> {
  /** `fallback` is a focused pack for which nothing matched. */
  mode: "focused" | "recap" | "fallback";
  keywordsOnly?: string;
}

export async function buildPack({ task, area, paths, budget }: PackRequest, context: RecallContext): Promise<Pack> {
  const text = [task, area].filter(Boolean).join("\n");
  const map = area ? await loadMap(area, context) : undefined;
  const areaPaths = [...(map?.files ?? []), ...(area && staysInside(area) ? [map?.area ?? area] : [])];
  const isFocused = text !== "" || paths.length > 0;
  const { found, terms, keywordsOnly }: Gathered = isFocused
    ? await gatherFocused({ text, paths, areaPaths }, context)
    : { found: gatherRecap(context), terms: [] };
  const facts = factsFor(text, context);

  const isMiss = found.length === 0 && facts.length === 0 && !map?.entry;
  const mode = !isFocused ? "recap" : isMiss ? "fallback" : "focused";
  // Pinned notes are offered to every pack, and the other key notes only if nothing matched.
  const general = isFocused ? keyNotes(context).filter(({ pinned }) => pinned || isMiss) : [];
  const candidates = [...found, ...general.map(asRelevant)].filter(({ entry }) => entry.seq !== map?.entry?.seq);
  const gathered = new Map(found.map((each) => [each.entry.seq, each]));
  const checked = await checkAndOrder(
    candidates.map(({ entry }) => entry),
    context,
  );
  const items = checked.map(({ entry, trust }) => {
    const { answer, laterDecision } = gathered.get(entry.seq) ?? {};
    return entryItem(entry, { ...trust, newer: trust.newer ?? laterDecision }, { terms, budget, answer });
  });
  items.splice(BEFORE_FACTS, 0, ...facts.map(factItem));
  const remark = [openingRemark(mode, items.length > 0), keywordsOnly && "Keywords only."].filter(Boolean).join(" ");
  return { ...fitItems(map ? [mapItem(map, { terms, budget }), ...items] : items, budget, remark), mode, keywordsOnly };
}

/** A fact that rests on a global chat would give away what was said there. */
function factsFor(text: string, { store, project, globalChats }: RecallContext): Fact[] {
  const restsOnChat = ({ entry }: Fact): boolean => {
    const support = entry === null ? undefined : entryBySeq(store, entry);
    return support !== undefined && isGlobalChat(support);
  };
  return factsAbout(store, projectsOf(project), text)
    .filter((fact) => globalChats || !restsOnChat(fact))
    .slice(0, MOST_FACTS);
}

function openingRemark(mode: Pack["mode"], hasItems: boolean): string {
  if (mode === "fallback") return hasItems ? "Nothing matched, so these are the key notes." : "Nothing matched.";
  return mode === "recap" && !hasItems ? "There are no notes or diary entries for this project yet." : "";
}
