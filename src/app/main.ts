// Picks the interface (hook, MCP server, menu or CLI) and imports only that one, so that hooks and `serve` start fast.
import { IS_IN_NPM_PACKAGE } from "../base/self.ts";
import { toolSetsAskedBy } from "./mcp/tool-sets.ts";

const args = process.argv.slice(2);

/** A bare `moorline` serves MCP if stdin is not a terminal. A person gets the menu, or the help in a pipe. */
async function defaultCommand(): Promise<string> {
  const { isatty } = await import("node:tty");
  return !isatty(0) ? "serve" : isatty(1) ? "menu" : "help";
}

const command = Bun.isMainThread ? (args[0] ?? (await defaultCommand())) : undefined;
const toolSets = command === "serve" && toolSetsAskedBy([command, ...args.slice(1)]);

if (IS_IN_NPM_PACKAGE && command && command !== "hook") {
  const { upgradeNpmCopy } = await import("./upgrade/package-manager.ts");
  upgradeNpmCopy(args);
}

if (command === undefined) {
  const { readAssigned } = await import("../transfer/backfill/reading-thread.ts");
  await readAssigned();
} else if (command === "hook") {
  const { runHook } = await import("./hooks/main.ts");
  await runHook(args.slice(1));
} else if (toolSets) {
  const { serve } = await import("./mcp/serve.ts");
  serve(toolSets);
} else if (command === "menu" && args.length === 0) {
  const { runMenu } = await import("./cli/menu.ts");
  process.exitCode = await runMenu();
} else {
  const { runCli } = await import("./cli/run.ts");
  process.exitCode = await runCli(args);
}
