import type { Group } from "../indexes/shelves.ts";

export const NOTE_KINDS = ["note", "decision", "preference", "gotcha", "map", "page"] as const;
export const KINDS = [...NOTE_KINDS, "message", "diary", "chunk"] as const;
export type Kind = (typeof KINDS)[number];

export const STATES = ["active", "superseded", "archived"] as const;
export type State = (typeof STATES)[number];

export const DEFAULT_IMPORTANCE = 3;

/** What an edit can change. Each revision holds all of it. */
export interface Content {
  kind: Kind;
  text: string;
  tags: string[];
  topic: string | null;
  /** From 1 to 5. */
  importance: number;
  pinned: boolean;
  state: State;
  superseded_by: string | null;
  /** The shell command that proves the note, which `moorline verify` runs. */
  verify: string | null;
}

/** Where an entry came from. */
export interface Origin {
  key: string | null;
  author: string | null;
  source: string | null;
  session: string | null;
  speaker: string | null;
  branch: string | null;
  git_commit: string | null;
}

export interface Entry extends Content, Origin {
  seq: number;
  id: string;
  project: number;
  shelf: number;
  hash: number;
  /** Set on the copy of a shared note, whose `source` is its file: the id that the file gives it. */
  shared: string | null;
  created_at: number;
  updated_at: number;
}

/** An entry that is yet to be stored. */
export type Draft = Pick<Entry, "project" | "kind" | "text"> & Partial<Omit<Entry, "seq" | "shelf" | "hash">>;

export type EntryRow = Omit<Entry, "tags" | "pinned"> & { tags: string; pinned: number };

export function fromRow(row: EntryRow): Entry {
  return { ...row, tags: JSON.parse(row.tags), pinned: row.pinned === 1 };
}

export function contentOf(content: Content): Content {
  const { kind, text, tags, topic, importance, pinned, state, superseded_by, verify } = content;
  return { kind, text, tags, topic, importance, pinned, state, superseded_by, verify };
}

export function groupOf(kind: Kind): Group {
  if (kind === "chunk") return "code";
  return kind === "message" || kind === "diary" ? "sessions" : "notes";
}

/** Messages and chunks come in bulk from elsewhere; everything else was written to be remembered. */
export function isAuthored(kind: Kind): boolean {
  return kind !== "message" && kind !== "chunk";
}

type Wording = Pick<Draft, "kind" | "text" | "speaker" | "source" | "topic" | "tags">;

/** The text to embed. It includes a message's speaker, or a chunk's path and title, which are part of the meaning. */
export function embeddedText({ kind, text, speaker, source, topic }: Wording): string {
  if (kind === "chunk") return `${source} ${topic ?? ""}\n${text}`;
  return speaker ? `${speaker}: ${text}` : text;
}

export function keywordText(entry: Wording): string {
  return [embeddedText(entry), entry.topic ?? "", ...(entry.tags ?? [])].join("\n");
}
