import { basename, dirname, join } from "node:path";
import { filesIn } from "../locations.ts";
import type { History } from "../profile.ts";
import { claudeFolder } from "./folder.ts";

export const history: History = {
  folders: (env) => [join(claudeFolder(env), "projects")],
  patterns: ["*/*.jsonl{,.zst}", "*/*/subagents/**/agent-*.jsonl{,.zst}"],
  keyOf(path) {
    const name = basename(path, ".zst");
    // A subagent's id need only be unique within its session.
    const session = /([^/]+)\/subagents\//.exec(path)?.[1];
    return session ? `${session}/${name}` : name;
  },
  idOf: (path) => basename(path).replace(/^agent-|\.jsonl(\.zst)?$/g, ""),
  laterPaths: (path) => [`${path}.zst`],
  findOrigin: (path, id) => join(/^(.*)\/[^/]+\/subagents\//.exec(path)?.[1] ?? dirname(path), `${id}.jsonl`),
  findSubagents: (path) => filesIn(join(path.replace(/\.jsonl$/, ""), "subagents"), "**/agent-*.jsonl"),
  statesCost: true,
  colour: { light: "#cf7552", dark: "#e39271" },
  loadReader: async () => (await import("./reader.ts")).reader,
};
