import type { LinkType } from "../../../../knowledge/graph/links.ts";
import type { ConflictView } from "../../../../operations/conflict-view.ts";
import type { Kind, NOTE_KINDS } from "../../../../store/entries/entry.ts";

// Labels are typed as records, so that the compiler demands one for each new kind of entry or type of link.

export const NOTE_LABELS: Record<(typeof NOTE_KINDS)[number], string> = {
  note: "Note",
  decision: "Decision",
  preference: "Preference",
  gotcha: "Gotcha",
  map: "Map",
  page: "Page",
};

export const KIND_LABELS: Record<Kind, string> = { ...NOTE_LABELS, message: "Message", diary: "Diary", chunk: "Code" };

export const LINK_LABELS: Record<LinkType, string> = {
  related: "related to",
  depends_on: "depends on",
  part_of: "part of",
  derived_from: "derived from",
  contradicts: "contradicts",
  supersedes: "supersedes",
};

export const INCOMING_LABELS: Record<LinkType, string> = {
  related: "related to",
  depends_on: "needed by",
  part_of: "includes",
  derived_from: "source of",
  contradicts: "contradicts",
  supersedes: "superseded by",
};

export const CONFLICT_LABELS: Record<ConflictView["kind"], string> = {
  duplicate: "near duplicate",
  replacement: "may be replaced",
  contradiction: "contradiction",
};

export const GROUP_LABELS = { notes: "Notes", sessions: "Conversations", code: "Code" };
