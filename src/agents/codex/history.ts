import { basename, join } from "node:path";
import { filesIn } from "../locations.ts";
import type { History } from "../profile.ts";
import { codexFolder } from "./folder.ts";

const FOLDERS = ["sessions", "archived_sessions"];

export const history: History = {
  folders: (env) => FOLDERS.map((folder) => join(codexFolder(env), folder)),
  patterns: ["**/rollout-*.jsonl{,.zst}"],
  keyOf: (path) => basename(path, ".zst"),
  idOf: (path) => basename(path).replace(/^rollout-[\d-]+T\d\d-\d\d-\d\d-|\.jsonl(\.zst)?$/g, ""),
  // Between a hook and its job, Codex may archive or compress the file.
  laterPaths(path) {
    const archived = path.replace(/\/sessions\/\d{4}\/\d\d\/\d\d\//, "/archived_sessions/");
    return [`${path}.zst`, archived, `${archived}.zst`];
  },
  findOrigin(path, id) {
    const root = /^(.*)\/(?:archived_)?sessions\//.exec(path)?.[1];
    if (!root) return undefined;
    return FOLDERS.flatMap((folder) => filesIn(join(root, folder), `**/rollout-*${id}.jsonl{,.zst}`))[0];
  },
  statesBranchOnce: true,
  colour: { light: "#4a7fd1", dark: "#73a3ec" },
  loadReader: async () => (await import("./reader.ts")).reader,
};
