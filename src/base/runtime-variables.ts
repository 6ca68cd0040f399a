// Bun acts on these variables before our first line runs, and no build flag turns that off. So whoever starts
// Moorline has to clear them: a project may set them for its own code, as in `BUN_OPTIONS=--preload=./setup.ts`.
import type { Environment } from "./settings.ts";

/**
 * The variables that load a file, wait for a debugger or keep the program from starting. Bun takes an empty one as
 * unset. They are part of each hook's command, so a change here makes users trust their Codex hooks again.
 */
export const CLEARED_VARIABLES = {
  BUN_OPTIONS: "",
  BUN_BE_BUN: "",
  BUN_INSPECT: "",
  BUN_INSPECT_CONNECT_TO: "",
  BUN_INSPECT_PRELOAD: "",
};

/** A prefix that clears those variables for one shell command. */
export const CLEARING_PREFIX: string = Object.keys(CLEARED_VARIABLES)
  .map((name) => `${name}=`)
  .join(" ");

/** The environment for a program that we start. Node's options go too, as an agent's launcher may run on Node. */
export function withoutRuntimeVariables(env: Environment = process.env): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !/^(BUN_|NODE_OPTIONS$)/.test(name)));
}
