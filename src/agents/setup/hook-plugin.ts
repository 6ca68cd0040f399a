// For an agent that has no command hooks, `setup` writes a small plugin that calls `moorline hook`.
import { UserError } from "../../base/errors.ts";
import { CLEARED_VARIABLES } from "../../base/runtime-variables.ts";
import { readText } from "../files.ts";
import ASK from "../hooks/ask.mjs" with { type: "text" };
import type { Plan } from "./plan.ts";

/** Later versions know the file by this line, so it can never change. */
const MARK = "// Written by `moorline setup`, which also replaces and removes this file.";

/** The plugin as one file: `source` with `ask.mjs` in place of its import. `words` start the hook. */
export function pluginText(source: string, [program, ...args]: string[]): string {
  const hook = `const HOOK = ${JSON.stringify({ program, args, env: CLEARED_VARIABLES })};`;
  const ask = ASK.replace(/^\/\*\*.*\nconst HOOK = .*/m, () => hook).replace(/^export /gm, "");
  return `${MARK}\n${source.replace(/^import .*\/ask\.mjs";\n/m, () => ask)}`;
}

export function installPlugin(plan: Plan, path: string, text: string): void {
  if (readText(path)?.includes(MARK) === false) {
    throw new UserError(`${path} was not written by setup, so it was left alone. Move it away and run this again.`);
  }
  plan.replace(path, text);
  plan.receipt.plugins = [...new Set([...plan.receipt.plugins, path])];
}

export function removePlugin(plan: Plan, path: string): void {
  if (readText(path)?.includes(MARK)) plan.replace(path, undefined);
}
