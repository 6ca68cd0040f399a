import { effect, signal } from "@preact/signals";
import type { EditableView } from "../../../../operations/view.ts";
import type { LearntFix } from "../../overview.ts";
import { project } from "../core/route.ts";

// The editor's draft is kept in `sessionStorage`, so it survives a change of panel, Back and a reload.

const STORAGE_KEY = "draft";

export type Fields = Record<"text" | "kind" | "tags" | "importance" | "reach", string>;

export interface Draft {
  /** The entry and revision being edited. Absent for a new note. */
  base?: { id: string; revision: number };
  /** The learnt fix that a new note corrects, and takes the place of. */
  fix?: Pick<LearntFix, "source" | "failures">;
  /** The project that was chosen when the editor opened. Empty for the project of the folder. */
  project: string;
  first: Fields;
  fields: Fields;
}

/** The editor is open while there is a draft. */
export const draft = signal<Draft | undefined>(JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null") ?? undefined);

effect(() => {
  if (draft.value) sessionStorage.setItem(STORAGE_KEY, JSON.stringify(draft.value));
  else sessionStorage.removeItem(STORAGE_KEY);
});

/** Opens the editor on an entry, or on a new note if none is given. */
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

/** Opens the editor on a new note that starts as the fix's text. */
export function openEditorOnFix({ text, source, failures }: LearntFix): void {
  const first = { text, kind: "gotcha", tags: "", importance: "3", reach: "" };
  draft.value = { fix: { source, failures }, project: project.value ?? "", first, fields: first };
}

export function setField(field: keyof Fields, value: string): void {
  if (draft.value) draft.value = { ...draft.value, fields: { ...draft.value.fields, [field]: value } };
}

export function isDirty({ first, fields }: Draft): boolean {
  return JSON.stringify(fields) !== JSON.stringify(first);
}
