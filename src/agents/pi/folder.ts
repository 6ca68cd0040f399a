import { basename } from "node:path";
import type { Environment } from "../../base/settings.ts";
import { movableFolder } from "../locations.ts";

export function piFolder(env: Environment): string {
  return movableFolder(env, "PI_CODING_AGENT_DIR", ".pi/agent");
}

/** A transcript is named `TIME_ID.jsonl`. */
export function idInPath(path: string): string {
  return basename(path, ".jsonl").replace(/^[^_]*_/, "");
}
