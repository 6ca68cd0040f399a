import { effect, signal } from "@preact/signals";
import type { EditableView } from "../../../../operations/view.ts";
import { project } from "../core/route.ts";

// The draft belongs to the tab and not to a panel, so it outlasts whatever the panels show, and Back and reload too.

const STORAGE_KEY = "draft";

export type Fields = Record<"text" | "kind" | "tags" | "importance" | "reach", string>;

export interface Draft {
  /** What it is based on. A new note has none. */
  base?: { id: string; revision: number };
  /** The project that was on show when it was begun. Empty for that of the folder. */
  project: string;
  first: Fields;
  fields: Fields;
}

/** The editor is open while there is one. */
export const draft = signal<Draft | undefined>(JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null") ?? undefined);

effect(() => {
  if (draft.value) sessionStorage.setItem(STORAGE_KEY, JSON.stringify(draft.value));
  else sessionStorage.removeItem(STORAGE_KEY);
});

/** Without an entry, it begins a new note. */
export function openEditor(entry?: EditableView): void {
  const first = {
    text: entry?.text ?? "",
    kind: entry?.kind ?? "note",
    tags: entry?.tags.join(", ") ?? "",
    importance: String(entry?.importance ?? 3),
    reach: entry?.project === null ? "global" : "",
  };
  const base = entry && { id: entry.id, revision: entry.revision };
  draft.value = { base, project: project.value ?? "", first, fields: first };
}

export function setField(field: keyof Fields, value: string): void {
  if (draft.value) draft.value = { ...draft.value, fields: { ...draft.value.fields, [field]: value } };
}

export function isDirty({ first, fields }: Draft): boolean {
  return JSON.stringify(fields) !== JSON.stringify(first);
}
