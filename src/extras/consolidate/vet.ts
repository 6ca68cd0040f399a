import { clip, oneLine } from "../../base/text.ts";
import { anchorOf } from "../../knowledge/claims/anchors.ts";
import { citationsOf, nameOf } from "../../knowledge/claims/citations/present.ts";
import { hasFailed, UNCHECKED, type Verdict } from "../../knowledge/claims/verdict.ts";
import { linksOf } from "../../knowledge/graph/links.ts";
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { admit } from "../../store/entries/intake.ts";
import { revisionOf } from "../../store/entries/revisions.ts";
import { isEditedTwice } from "../../store/entries/sync-conflicts.ts";
import type { NoteSnapshot, Step } from "./step.ts";

export interface Suggestion extends Pick<Step, "texts" | "reason"> {
  kind: Step["kind"] | "unsure";
  notes: Entry[];
}

/** The reason why `consolidate` must not change this note, or undefined if it may. */
export function protectionReason(store: Store, note: Entry): string | undefined {
  if (note.pinned) return "one is pinned";
  if (note.shared) return "one is shared";
  if (note.verify) return "one has a command that proves it";
  if (note.key) return "one is saved under a key";
  if (anchorOf(store, note)?.claims.some(({ kind }) => kind === "unreadable"))
    return "one has a claim that this version cannot read";
  if (isEditedTwice(store, note)) return "one was edited on two machines";
  return linksOf(store, note).length > 0 ? "one has links that someone made" : undefined;
}

/** The reason why a suggestion must be left to a person, or undefined if it can be applied. */
export function objectionTo(store: Store, suggestion: Suggestion, verdicts: Map<number, Verdict>): string | undefined {
  const { kind, notes, texts } = suggestion;
  if (kind === "unsure") return "they disagree, and it is not clear which holds";
  const protection = notes.map((note) => protectionReason(store, note)).find(Boolean);
  if (protection) return protection;
  const shapes = {
    merge: notes.length > 1 && texts.length === 1,
    split: notes.length === 1 && texts.length > 1,
    supersede: notes.length > 1,
  };
  if (!shapes[kind]) return `the model's ${kind} made no sense`;
  // A new wording is anchored at today's code, which would pass a doubtful note off as fresh.
  const lasting = kind === "supersede" ? notes.slice(0, 1) : notes;
  if (lasting.some(({ seq }) => hasFailed(verdicts.get(seq) ?? UNCHECKED))) return "one is stale or contradicted";
  if (kind === "supersede") return undefined;
  const before = detailsIn(notes.map(({ text }) => text));
  const after = detailsIn(texts);
  return before.symmetricDifference(after).size > 0
    ? `the model's ${kind} lost or added a name or a number`
    : undefined;
}

/** True if someone dismissed a conflict between two of these notes, and so said that both hold. */
export function wasDismissed(store: Store, notes: Entry[]): boolean {
  const seqs = new Set(notes.map(({ seq }) => seq));
  const links = notes.flatMap((note) => linksOf(store, note, { removed: true }));
  return links.some(
    ({ type, removed, source, target }) => removed && type === "contradicts" && seqs.has(source) && seqs.has(target),
  );
}

function detailsIn(texts: string[]): Set<string> {
  const names = (text: string): string[] =>
    citationsOf({ text }).flatMap((each) => (each.kind === "version" ? [] : nameOf(each)));
  return new Set(texts.flatMap((text) => [...names(text), ...(text.match(/\d+(?:\.\d+)*/g) ?? [])]));
}

export function stepOf(store: Store, { kind, notes, texts, reason }: Suggestion): Step {
  const seen = notes.map((note): NoteSnapshot => ({ id: note.id, text: note.text, revision: revisionOf(store, note) }));
  return {
    kind: kind as Step["kind"],
    notes: seen as Step["notes"],
    reason: clip(oneLine(reason), 200),
    texts: kind === "supersede" ? [] : texts.map((text) => admit({ text }).fields.text),
  };
}
