import { shortId } from "../../base/ids.ts";
import { clip, oneLine } from "../../base/text.ts";
import { isoTime, localDay } from "../../base/time.ts";
import { type Fact, sentenceOf } from "../../knowledge/graph/fact.ts";
import type { State } from "../../store/entries/entry.ts";
import { entryBySeq } from "../../store/entries/lookup.ts";
import { projectBySeq } from "../../store/projects/projects.ts";
import type { Context, Style } from "../operation.ts";
import { recalled } from "../view.ts";

type Converted = "seq" | "project" | "entry" | "valid_from" | "valid_to" | "created_at" | "updated_at";

export interface FactView extends Omit<Fact, Converted> {
  /** Null for a global fact. */
  project: string | null;
  valid_from: string | null;
  valid_to: string | null;
  /** The id and the state of the entry that supports it. */
  entry: string | null;
  entry_state: State | null;
  created_at: string;
  updated_at: string;
}

export function factView({ seq: _, ...fact }: Fact, { store }: Context): FactView {
  const entry = fact.entry === null ? undefined : entryBySeq(store, fact.entry);
  return {
    ...fact,
    project: projectBySeq(store, fact.project)?.name ?? null,
    valid_from: fact.valid_from === null ? null : isoTime(fact.valid_from),
    valid_to: fact.valid_to === null ? null : isoTime(fact.valid_to),
    entry: entry?.id ?? null,
    entry_state: entry?.state ?? null,
    created_at: isoTime(fact.created_at),
    updated_at: isoTime(fact.updated_at),
  };
}

export function factLines(facts: FactView[], style: Style): string {
  const showProject = new Set(facts.flatMap(({ project }) => project ?? [])).size > 1;
  const lines = facts.map((fact) => {
    const { id, valid_from, valid_to, confidence, entry, entry_state, project } = fact;
    const details = [
      [valid_from && `from ${localDay(valid_from)}`, valid_to && `until ${localDay(valid_to)}`]
        .filter(Boolean)
        .join(" "),
      confidence < 1 && `confidence ${confidence}`,
      entry && `see ${entry_state === "active" ? "" : `${entry_state} `}${shortId(entry)}`,
      project === null ? "global" : showProject && `in ${project}`,
    ].filter(Boolean);
    const sentence = clip(oneLine(sentenceOf(fact)), style.forAgent ? 200 : 2000);
    const aside = details.length > 0 ? ` ${style.paint("quiet", `(${details.join(", ")})`)}` : "";
    return `${style.paint("id", shortId(id))} ${sentence}${aside}`;
  });
  return recalled(lines.join("\n"), style);
}
