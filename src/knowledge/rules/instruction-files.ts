// What an agent is told by its instruction files anyway. Hooks import this file, so it stays light.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { agentNamed, agentsWith } from "../../agents/registry.ts";

const SHARED_FILE = "AGENTS.md";
const MAX_BYTES = 128 * 1024;
/** A line that brings in another Markdown file of the repository. */
const IMPORT = /^@((?:\.?[\w-]+\/|\.\/)*[\w.-]+\.md)\s*$/gm;
const BETWEEN_STATEMENTS = /\n\s*\n|\n(?=\s*(?:[-*|#]|\d+\.) )/;
const MAX_STATEMENT_CHARS = 600;

/** The paragraphs and list items of the files that `client` reads in a worktree. Without a client, any agent's. */
export function instructionsAt(root: string, client: string | undefined): string[] {
  const agent = client ? agentNamed(client) : undefined;
  const names = (agent ? [agent] : agentsWith("rulesFile")).flatMap(({ rulesFile }) => rulesFile?.name ?? []);
  const own = names.map((name) => textOf(join(root, name))).join("\n\n");
  const imported = [...own.matchAll(IMPORT)].flatMap(([, path]) => path ?? []);
  const others = new Set(agent && own ? imported : [SHARED_FILE, ...imported]);
  return [own, ...[...others].map((name) => textOf(join(root, name)))]
    .flatMap((text) => text.split(BETWEEN_STATEMENTS))
    .filter(({ length }) => length > 0 && length <= MAX_STATEMENT_CHARS);
}

function textOf(path: string): string {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_BYTES ? readFileSync(path, "utf8") : "";
  } catch {
    return "";
  }
}
