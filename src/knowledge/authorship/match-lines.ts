// Decides which recorded edit wrote a line of a file as it is now.
import type { RecordedEdit } from "./recorded-edits.ts";

/** With its neighbours, a line must match this many characters for the match to be more than chance. */
const TELLING_CHARS = 20;
/** A shorter match, such as a lone brace, is no sign at all. */
const LEAST_CHARS = 8;
/** Which of its closing brackets an edit added depends on how its lines are paired. */
const BRACKET_CHARS = 3;
const NEIGHBOURS = 4;
/** How far a partial edit is taken to reach past the point at which its record was cut. */
const CUT_REACH_LINES = 40;

/**
 * What ties a line to an exchange, strongest first. Only the first is certain.
 * - `added`: an edit added the line.
 * - `similar`: the same, but the line is so short or common that the edit may have added its twin.
 * - `repeated`: edits of several exchanges added it, as on two branches, and this is the last.
 * - `rewritten`: the file was written whole with the line in it, which may have been there before.
 * - `moved`: an edit added it to a file of the same name, which is gone.
 * - `cut`: the line may be in the part of an edit that was not kept.
 * - `committed`: no recorded edit has the line, but the exchange led to its commit.
 */
export const EVIDENCE = ["added", "similar", "repeated", "rewritten", "moved", "cut", "committed"] as const;
export type Evidence = (typeof EVIDENCE)[number];

export interface Match {
  edit: RecordedEdit;
  evidence: Evidence;
}

interface Written {
  edit: RecordedEdit;
  text: string;
  /** For each character of `text`, whether the edit added it, as `+`. */
  marks: string;
  /** For an edit whose record is cut: the line of the file at which the record ends, or -1 if that is not found. */
  cutAt?: number;
}

/** Text without what a formatter changes: spaces, line breaks, the kind of quotes, commas and semicolons. */
export function compacted(text: string): string {
  return text.replace(/[\s,;]+/g, "").replaceAll("'", '"');
}

export class LineMatcher {
  readonly #lines: string[];
  readonly #text: string;
  readonly #written: Written[];

  constructor(lines: string[], edits: RecordedEdit[]) {
    this.#lines = lines.map(compacted);
    this.#text = this.#lines.join("");
    this.#written = edits.map((edit) => {
      const own = (edit.lines ?? []).map(({ text, isAdded }) => ({ text: compacted(text), isAdded }));
      const marks = own.map(({ text, isAdded }) => (isAdded ? "+" : " ").repeat(text.length)).join("");
      return { edit, text: own.map(({ text }) => text).join(""), marks, cutAt: edit.lines ? this.#cutAt(own) : -1 };
    });
  }

  /** The edit, no later than `until`, whose record holds the line. */
  holding(line: number, until: number): Match | undefined {
    const found = this.#written.flatMap((written) => {
      const run = written.edit.at <= until && this.#runAround(line, written);
      return run && run.text.length >= LEAST_CHARS ? { edit: written.edit, ...run } : [];
    });
    const telling = found.filter(({ text }) => text.length >= TELLING_CHARS && isUnique(this.#text, text));
    const adding = (telling.length > 0 ? telling : found).filter(({ isAdded }) => isAdded);
    // An edit that had the line as context shows that it was there already, so a later rewrite did not bring it.
    const firstSeen = telling[0]?.edit.at ?? Infinity;
    const partial = adding.filter(({ edit }) => !edit.isWhole);
    const best = partial.at(-1) ?? adding.find(({ edit }) => edit.at <= firstSeen);
    if (!best) return undefined;
    const { edit } = best;
    if (telling.length === 0 || (this.#lines[line] ?? "").length <= BRACKET_CHARS) return { edit, evidence: "similar" };
    if (edit.isWhole) return { edit, evidence: edit.isFirstSight ? "added" : "rewritten" };
    const hasRival = telling.some((other) => other.edit.at < edit.at && other.edit.exchange !== edit.exchange);
    return { edit, evidence: hasRival ? "repeated" : "added" };
  }

  /** The edit between those times that most likely had the line in the part of it that was not kept. */
  hiding(line: number, since: number, until: number): Match | undefined {
    const cut = this.#written.filter(
      ({ edit, cutAt }) => cutAt !== undefined && cutAt < line && edit.at > since && edit.at <= until,
    );
    const near = cut.filter(({ cutAt = -1 }) => cutAt >= 0 && line - cutAt <= CUT_REACH_LINES);
    const nearest = near.sort((a, b) => (a.cutAt ?? 0) - (b.cutAt ?? 0)).at(-1);
    const edit = (nearest ?? cut.find(({ edit }) => edit.isWhole) ?? cut.findLast(({ edit }) => !edit.lines))?.edit;
    return edit && { edit, evidence: "cut" };
  }

  /** The longest run of lines around `line` that the edit holds, and whether it added that line. */
  #runAround(line: number, { text, marks }: Written): { text: string; isAdded: boolean } | undefined {
    const own = this.#lines[line];
    if (!own || !text.includes(own)) return undefined;
    let [before, after] = ["", ""];
    for (const above of this.#lines.slice(Math.max(0, line - NEIGHBOURS), line).reverse()) {
      if (!text.includes(above + before + own)) break;
      before = above + before;
    }
    for (const below of this.#lines.slice(line + 1, line + 1 + NEIGHBOURS)) {
      if (!text.includes(before + own + after + below)) break;
      after += below;
    }
    const start = text.indexOf(before + own + after) + before.length;
    return { text: before + own + after, isAdded: marks.slice(start, start + own.length).includes("+") };
  }

  /** Text that was cut ends in an ellipsis. */
  #cutAt(lines: { text: string }[]): number | undefined {
    const end = lines.findIndex(({ text }) => text.endsWith("…"));
    if (end < 0) return undefined;
    const places = lines.slice(0, end).map(({ text }) => {
      const place = text.length >= LEAST_CHARS ? this.#lines.indexOf(text) : -1;
      return place === this.#lines.lastIndexOf(text) ? place : -1;
    });
    return places.findLast((place) => place >= 0) ?? -1;
  }
}

function isUnique(text: string, part: string): boolean {
  return text.indexOf(part) === text.lastIndexOf(part);
}
