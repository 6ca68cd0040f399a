// Picks the door and imports only that one: a hook or an MCP handshake must not pay for the rest.
const args = process.argv.slice(2);

if (args[0] === "hook") {
  const { runHook } = await import("./hooks/main.ts");
  await runHook(args.slice(1));
} else if (args[0] === "serve" && args.length === 1) {
  const { serve } = await import("./mcp/serve.ts");
  serve([]);
} else {
  const { runCli } = await import("./cli/run.ts");
  process.exitCode = await runCli(args);
}

export {};
