import { shortId } from "../../base/ids.ts";
import { clip, oneLine } from "../../base/text.ts";
import type { Edge } from "../../knowledge/graph/edges.ts";
import type { LinkType } from "../../knowledge/graph/links.ts";
import type { Context, Style } from "../operation.ts";
import { type EntryView, headline, WITHHELD_TEXT } from "../view.ts";

export interface LinkView extends Omit<Edge, "source" | "target"> {
  from: string;
  to: string;
}

export function linkView({ source, target, ...edge }: Edge, { store, settings }: Context): LinkView {
  const [from = "", to = ""] = [source, target].map((seq) =>
    store.value<string>("SELECT id FROM entries WHERE seq = ?", seq),
  );
  return { from, to, ...edge, reason: settings.mode === "restricted" ? null : edge.reason };
}

export function verbOf(type: LinkType): string {
  return type === "related" ? "related to" : type.replace("_", " ");
}

export function linkLine({ from, to, type, weight, automatic, reason }: LinkView, { paint }: Style): string {
  const details = [weight < 1 && weight, automatic ? `automatic${reason ? `: ${reason}` : ""}` : reason].filter(
    Boolean,
  );
  const aside = details.length > 0 ? ` ${paint("quiet", `(${clip(oneLine(details.join(", ")), 120)})`)}` : "";
  return `${shortId(from)} ${paint("strong", verbOf(type))} ${shortId(to)}${aside}`;
}

export function entryLines(view: EntryView, style: Style): string {
  return `${headline(view, style)}\n  ${view.withheld ? WITHHELD_TEXT : clip(oneLine(view.text), 160)}`;
}
