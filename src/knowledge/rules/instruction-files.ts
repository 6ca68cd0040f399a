// What an agent is told by its instruction files anyway. Hooks import this file, so it stays light.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { agentNamed, agentsWith } from "../../agents/registry.ts";

export const SHARED_FILE = "AGENTS.md";
const MAX_BYTES = 128 * 1024;
/** Brings in another Markdown file. In backticks it is only a mention. */
const IMPORT = /(?<=^|\s)@([\w.][\w./-]{0,200}\.mdc?)(?![\w`/])/g;
const BETWEEN_STATEMENTS = /\n\s*\n|\n(?=\s*(?:[-*|#]|\d+\.) )/;
const MAX_STATEMENT_CHARS = 600;

/** The paragraphs and list items of the files that `client` reads in a worktree. Without a client, any agent's. */
export function instructionsAt(root: string, client: string | undefined): string[] {
  const agent = client ? agentNamed(client) : undefined;
  const names = (agent ? [agent] : agentsWith("rulesFile")).flatMap(({ rulesFile }) => rulesFile?.name ?? []);
  const own = names.map((name) => textOf(join(root, name))).join("\n\n");
  const imported = importsOf(own, ".");
  // An agent with a file of its own reads the shared one only as a fallback, if at all.
  const readsShared = !agent?.rulesFile || (!own && agent.rulesFile.importLine);
  const others = new Set(readsShared ? [SHARED_FILE, ...imported] : imported);
  return [own, ...[...others].map((name) => textOf(join(root, name)))]
    .flatMap((text) => text.split(BETWEEN_STATEMENTS))
    .filter(({ length }) => length > 0 && length <= MAX_STATEMENT_CHARS);
}

/** The repository's files that an instruction file in `folder` imports. Paths are from the root. */
export function importsOf(text: string, folder: string): string[] {
  return [...text.matchAll(IMPORT)]
    .map(([, path = ""]) => join(folder, path))
    .filter((path) => !path.startsWith("../"));
}

/** With LF line ends and no byte order mark. Empty if the file is too large or cannot be read. */
export function textOf(path: string, maxBytes: number = MAX_BYTES): string {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > maxBytes) return "";
    return new TextDecoder().decode(readFileSync(path)).replace(/\r\n?/g, "\n");
  } catch {
    return "";
  }
}
