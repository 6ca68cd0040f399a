import { existsSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Store } from "../db/store.ts";
import { type Checkout, folderOfPlace } from "./checkout.ts";
import { git, gitLines } from "./git.ts";

/** A sign that two places hold the same repository. */
export interface Alias {
  kind: "origin" | "remote" | "root-commit";
  value: string;
}

export function readAliases({ root, git }: Checkout): Alias[] {
  return git ? [...(readRemotes(git.commonDir) ?? []), ...readRootCommits(root, git.commonDir)] : [];
}

/** The repository's remotes. Undefined if git fails, which callers must not mistake for having no remotes. */
export function readRemotes(gitDir: string): Alias[] | undefined {
  const config = git("/", ["config", "--file", join(gitDir, "config"), "--list"]);
  if (config === undefined) return undefined;
  const urls = [...config.matchAll(/^remote\.(.*?)\.url=(.*)$/gm)];
  const origin = urls.find(([, name]) => name === "origin") ?? urls[0];
  return urls.map((url) => ({
    kind: url === origin ? "origin" : "remote",
    value: normaliseRemote(url[2] ?? "", folderOfPlace(gitDir)),
  }));
}

export function readRootCommits(folder: string, gitDir: string): Alias[] {
  // A shallow clone would report its oldest commit as the root.
  if (existsSync(join(gitDir, "shallow"))) return [];
  const roots = gitLines(folder, ["rev-list", "--first-parent", "--max-parents=0", "HEAD", "--"]);
  return roots.map((value) => ({ kind: "root-commit", value }));
}

export function isRemote({ kind }: Alias): boolean {
  return kind !== "root-commit";
}

export function originOf(aliases: Alias[]): string | undefined {
  return aliases.find(({ kind }) => kind === "origin")?.value;
}

/** The aliases of `list` that `others` lacks. */
export function withoutAliases(list: Alias[], others: Alias[]): Alias[] {
  return list.filter(({ kind, value }) => !others.some((other) => other.kind === kind && other.value === value));
}

export function aliasesOf(store: Store, project: number): Alias[] {
  const sql = `SELECT kind, value FROM project_aliases
               WHERE project = ? AND kind IN ('origin', 'remote', 'root-commit') ORDER BY kind, value`;
  return store.all(sql, project);
}

/** The remotes that the project no longer has. Sync removes them from the aliases that it sends to other machines. */
export function formerRemotesOf(store: Store, project: number): Alias[] {
  const sql = "SELECT substr(kind, 8) AS kind, value FROM project_aliases WHERE project = ? AND kind GLOB 'former-*'";
  return store.all(sql, project);
}

export function addAliases(store: Store, project: number, aliases: Alias[]): void {
  for (const { kind, value } of aliases) {
    store.run("DELETE FROM project_aliases WHERE (value, kind, project) = (?, ?, ?)", value, `former-${kind}`, project);
    store.run("INSERT OR IGNORE INTO project_aliases VALUES (?, ?, ?)", value, kind, project);
  }
}

export function retireAliases(store: Store, project: number, aliases: Alias[]): void {
  const sql = "UPDATE OR REPLACE project_aliases SET kind = 'former-' || kind WHERE (value, kind, project) = (?, ?, ?)";
  for (const { kind, value } of aliases) store.run(sql, value, kind, project);
}

/** `host/owner/name` however it is reached, without credentials; for a local remote, its git directory. */
export function normaliseRemote(url: string, root: string): string {
  const hosted =
    /^(?!file:)[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d*)?\/+([^?#]*)/i.exec(url) ??
    /^(?:[^/@]+@)?([^/:]+):(?!\/\/)\/?(.*)/.exec(url);
  if (hosted) return `${hosted[1]}/${hosted[2]?.replace(/(\.git)?\/*$/, "")}`.toLowerCase();
  const path = resolve(root, url.replace(/^file:\/\//, ""));
  return realpathIfPresent(join(path, ".git")) ?? realpathIfPresent(path) ?? path;
}

function realpathIfPresent(path: string): string | undefined {
  return existsSync(path) ? realpathSync(path) : undefined;
}
