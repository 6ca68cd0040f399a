import { fence } from "../../base/fence.ts";
import { count } from "../../base/text.ts";
import { type Budget, costOf, describeCost, fullCost, shareOf } from "./budget.ts";

const TIERS = ["full", "digest", "index"] as const;
export type Tier = (typeof TIERS)[number];

/** A pack's sections in order, each with its heading and the noun by which its items are counted. */
const SECTIONS = {
  map: ["Code map", "map"],
  decisions: ["Decisions", "decision"],
  notes: ["Notes", "note"],
  facts: ["Facts", "fact"],
  work: ["Past work", "past item"],
} as const;
export type Section = keyof typeof SECTIONS;

/** How full the pack may be after an item is put in at each tier, so that a few long texts cannot crowd out the rest. */
const FILL: Record<Tier, number> = { full: 0.55, digest: 0.85, index: 1 };

export interface Item {
  section: Section;
  /** The item's text for each tier in which it can be shown. */
  forms: Partial<Record<Tier, string>>;
}

export interface Fitted<Given> {
  text: string;
  shown: Map<Given, Tier>;
  cut: Given[];
}

/**
 * Gives each item, best first, the fullest tier that there is room for. What is measured is always the whole answer,
 * with its fence, headings and closing line. `remark` opens that line.
 */
export function fitItems<Given extends Item>(items: Given[], budget: Budget, remark: string): Fitted<Given> {
  const shown = new Map<Given, Tier>();
  const draft = (cost = fullCost(budget)): string => render(items, shown, remark, describeCost(cost));
  const place = (item: Given, tier: Tier, fill: number): boolean => {
    const before = shown.get(item);
    shown.set(item, tier);
    if (shareOf(draft(), budget) <= fill) return true;
    if (before) shown.set(item, before);
    else shown.delete(item);
    return false;
  };

  for (const item of items) {
    const tiers = tiersOf(item);
    tiers.some((tier) => place(item, tier, tier === tiers.at(-1) ? 1 : FILL[tier]));
  }
  // What room is left goes to the best items.
  for (const item of items) tiersOf(item).some((tier) => shown.get(item) === tier || place(item, tier, 1));
  return { text: draft(costOf(draft(), budget)), shown, cut: items.filter((item) => !shown.has(item)) };
}

/** An item's tiers, fullest first. A tier whose text is no shorter than the one before it is left out. */
function tiersOf({ forms }: Item): Tier[] {
  let longest = Infinity;
  return TIERS.filter((tier) => {
    const length = forms[tier]?.length ?? Infinity;
    const isShorter = length < longest;
    longest = Math.min(length, longest);
    return isShorter;
  });
}

function render(items: Item[], shown: Map<Item, Tier>, remark: string, cost: string): string {
  const sections = Object.entries(SECTIONS).map(([section, [heading, noun]]) => {
    const own = items.filter((item) => item.section === section);
    const texts = own.flatMap((item) => (shown.has(item) ? [item.forms[shown.get(item) as Tier]] : []));
    return {
      lines: texts.length > 0 ? [`## ${heading}`, ...texts] : [],
      cut: own.length > texts.length ? [count(own.length - texts.length, noun)] : [],
    };
  });
  const body = sections.flatMap(({ lines }) => lines).join("\n");
  const cut = sections.flatMap((section) => section.cut).join(", ");
  const tiers = [...shown.values()];
  const tally = TIERS.filter((tier) => tiers.includes(tier))
    .map((tier) => `${tiers.filter((each) => each === tier).length} ${tier}`)
    .join(", ");
  const hint = tiers.some((tier) => tier !== "full") ? " (`get ID` gives the rest)" : "";
  const closing = [remark, tally && `Shown: ${tally}${hint}.`, cut && `Cut: ${cut}.`, cost].filter(Boolean).join(" ");
  return body ? `${fence(body)}\n${closing}` : closing;
}
