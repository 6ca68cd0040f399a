import { existsSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Checkout } from "./checkout.ts";
import { gitLines } from "./git.ts";

/** A sign that two places hold the same repository. */
export interface Alias {
  kind: "origin" | "remote" | "root-commit";
  value: string;
}

export function readAliases({ root, git }: Checkout): Alias[] {
  if (!git) return [];
  const remotes = gitLines(root, ["config", "--local", "--get-regexp", String.raw`^remote\..*\.url$`]);
  const origin = remotes.find((line) => line.startsWith("remote.origin.url ")) ?? remotes[0];
  // A shallow clone would report its oldest commit as the root.
  const isShallow = existsSync(join(git.commonDir, "shallow"));
  const roots = isShallow ? [] : gitLines(root, ["rev-list", "--first-parent", "--max-parents=0", "HEAD", "--"]);
  return [
    ...remotes.map((line): Alias => {
      const value = normaliseRemote(line.slice(line.indexOf(" ") + 1), root);
      return { kind: line === origin ? "origin" : "remote", value };
    }),
    ...roots.map((value): Alias => ({ kind: "root-commit", value })),
  ];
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
