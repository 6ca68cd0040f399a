import type { Tools } from "../steps/tools.ts";

export const TOOLS: Tools = {
  command: ["bash", "shell"],
  edit: ["edit", "multiedit", "write", "patch", "apply_patch"],
  read: ["read"],
};

/** `opencode run` puts quotation marks around an argument that has spaces. */
export function unquoted(prompt: string): string {
  const inner = prompt.slice(1, -1);
  const isQuoted = prompt.startsWith('"') && prompt.endsWith('"') && inner.includes(" ") && !/(?<!\\)"/.test(inner);
  return isQuoted ? inner.replaceAll('\\"', '"') : prompt;
}
