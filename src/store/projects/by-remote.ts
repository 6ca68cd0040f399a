// Finds a project by its remote alone, for a folder that is gone.
import { MAX_LABEL_CHARS } from "../../base/limits.ts";
import { clip, oneLine } from "../../base/text.ts";
import type { Store } from "../db/store.ts";
import { addAliases, normaliseRemote } from "./aliases.ts";
import { createProject } from "./projects.ts";

/** Undefined also if the user has split that origin's clones into several projects. */
export function projectOfRemote(store: Store, url: string): number | undefined {
  const projects = projectsOfRemote(store, url);
  return projects.length === 1 ? projects[0] : undefined;
}

/** If the origin is new, makes the project that its checkouts will join. */
export function ensureProjectOfRemote(store: Store, url: string): number | undefined {
  return store.write(() => {
    if (projectsOfRemote(store, url).length > 0) return projectOfRemote(store, url);
    const { seq } = createProject(store, nameOfRemote(url));
    addAliases(store, seq, [{ kind: "origin", value: normaliseRemote(url, "/") }]);
    return seq;
  });
}

export function nameOfRemote(url: string): string {
  const name = url.replace(/\/?(?:\.git)?\/*$/, "").replace(/^.*[/:]/s, "");
  return clip(oneLine(name), MAX_LABEL_CHARS - 8) || "root";
}

function projectsOfRemote(store: Store, url: string): number[] {
  const sql = "SELECT project FROM project_aliases WHERE value = ? AND kind = 'origin'";
  return store.column(sql, normaliseRemote(url, "/"));
}
