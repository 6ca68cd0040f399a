// Picks the door and imports only that one: a hook or an MCP handshake must not pay for the rest.
import { toolSetsAskedBy } from "./mcp/tool-sets.ts";

const args = process.argv.slice(2);

/** A client that is given just our path talks MCP on pipes, and a person gets the menu. */
async function bareDoor(): Promise<string> {
  const { isatty } = await import("node:tty");
  return !isatty(0) ? "serve" : isatty(1) ? "menu" : "help";
}

const door = args[0] ?? (await bareDoor());
const toolSets = door === "serve" && toolSetsAskedBy([door, ...args.slice(1)]);

if (door === "hook") {
  const { runHook } = await import("./hooks/main.ts");
  await runHook(args.slice(1));
} else if (toolSets) {
  const { serve } = await import("./mcp/serve.ts");
  serve(toolSets);
} else if (door === "menu" && args.length === 0) {
  const { runMenu } = await import("./cli/menu.ts");
  process.exitCode = await runMenu();
} else {
  const { runCli } = await import("./cli/run.ts");
  process.exitCode = await runCli(args);
}
