import { derivedId } from "../../src/base/ids.ts";
import { DAY_MS } from "../../src/base/time.ts";
import fixture from "../fixtures/project-notes.json";
import type { Sandbox } from "./sandbox.ts";

export interface LabelledNote {
  key: string;
  kind: string;
  tags: string[];
  importance: number;
  age_days: number;
  text: string;
  pinned?: boolean;
  /** What it said before it was edited. */
  first_text?: string;
  /** The key of an older note that it makes out of date, but does not supersede. */
  replaces?: string;
}

export interface LabelledQuery {
  category: "plain" | "replaced" | "multi-hop" | "entity" | "dated" | "nothing";
  text: string;
  /** By note key: 2 answers the query and 1 helps. */
  relevant: Record<string, number>;
}

export interface LabelledProject {
  name: string;
  notes: LabelledNote[];
  links: { from: string; type: string; to: string }[];
  facts: { subject: string; predicate: string; object: string; note: string }[];
  queries: LabelledQuery[];
}

export const LABELLED_PROJECTS = fixture.projects as unknown as LabelledProject[];

/**
 * Stores the model-labelled notes with their edits, links and facts, and waits for the worker. Search each project with
 * `--project NAME`. A hit's `source` is its note's key.
 */
export async function loadProjectNotes(box: Sandbox): Promise<LabelledProject[]> {
  const lines = LABELLED_PROJECTS.flatMap(({ name, notes }) =>
    notes.map(({ key, kind, tags, importance, pinned, age_days, text, first_text }) => ({
      id: derivedId(name, key),
      project: name,
      source: key,
      kind,
      tags,
      importance,
      pinned,
      text: first_text ?? text,
      created_at: Date.now() - age_days * DAY_MS,
    })),
  );
  await box.importLines(lines.sort((a, b) => a.created_at - b.created_at));
  const { call } = await box.mcp();
  for (const { name: project, notes, links, facts } of LABELLED_PROJECTS) {
    const idOf = (key: string): string => derivedId(project, key);
    const use = async (tool: string, input: object): Promise<void> => {
      const { text, isError } = await call(tool, { ...input, project });
      if (isError) throw new Error(text);
    };
    for (const { key, text, first_text } of notes) if (first_text) await use("revise", { id: idOf(key), text });
    for (const { from, type, to } of links) {
      await use("relate", { action: "link", subject: idOf(from), predicate: type, object: idOf(to) });
    }
    for (const { note, ...triple } of facts) await use("relate", { action: "add_fact", ...triple, entry: idOf(note) });
  }
  await box.json(["status", "--wait"]);
  return LABELLED_PROJECTS;
}
