import { writeSync } from "node:fs";
import { agentsWith } from "../../agents/registry.ts";
import { UserError } from "../../base/errors.ts";
import { hasPerFolderSettings, homeFolder, loadSettings } from "../../base/settings.ts";
import { logFault } from "../../knowledge/sessions/faults.ts";
import type { HookRunner } from "./handle.ts";
import { agentOf, callerOf, parseFlags, parsePayload } from "./input.ts";

/** How long to wait for stdin: less than the shortest hook timeout that `setup` registers. */
const STDIN_TIMEOUT_MS = 2000;

const CLIENTS = agentsWith("loadWire").map(({ name }) => name);
const USAGE = `moorline hook --client ${CLIENTS.join("|")} [--home DIR] [--models DIR] [--plugin]

Handles one event of a client, given as JSON on stdin. \`moorline setup\` installs it, and it always exits 0.`;

/** Exits 0 whatever happens: a client reads 2 as a veto, and Codex drops the context of a hook that exits 1. */
export async function runHook(args: string[]): Promise<never> {
  const flags = parseFlags(args);
  if (flags.stray === "--help" || flags.stray === "-h") {
    console.error(USAGE);
    process.exit(0);
  }
  const env = {
    ...process.env,
    MOORLINE_HOME: flags.home || process.env.MOORLINE_HOME,
    MOORLINE_MODELS: flags.models || process.env.MOORLINE_MODELS,
  };
  let home = homeFolder(env);
  let during = flags.client ?? "hook";
  const log = (error: unknown): undefined => void logFault(home, during, error);
  const abandon = (error: unknown): never => {
    log(error);
    process.exit(0);
  };
  process.on("uncaughtException", abandon).on("unhandledRejection", abandon);
  const attempt: HookRunner["attempt"] = (step) => Promise.try(step).catch(log);

  await attempt(async () => {
    const waiting = setTimeout(abandon, STDIN_TIMEOUT_MS, new UserError("Its input never ended."));
    // Read before anything can fail, so that the client does not write into a closed pipe.
    const stdin = await Bun.stdin.text();
    clearTimeout(waiting);
    const named = agentOf(flags);
    const payload = parsePayload(stdin);
    const caller = callerOf(named, payload, env);
    const wire = await caller.loadWire();
    const parsed = wire.parse(payload);
    if (!parsed) return;
    const event = { ...parsed, client: caller.name };
    during = `${event.client} ${event.wireName}`;
    if (flags.plugin || caller !== named) {
      const { yieldsToOtherHook } = await import("../../agents/setup/hook-presence.ts");
      if (await yieldsToOtherHook({ caller, named, isPlugin: flags.plugin === true }, event.cwd)) return;
    }
    // Loaded only now, since most hooks that follow a tool have nothing to do.
    const { handle } = await import("./handle.ts");
    const inject = (context: string): unknown => context && writeSync(1, `${wire.answer(event, context)}\n`);
    const main = loadSettings(env, home);
    if (!hasPerFolderSettings(main)) return handle(event, main, { inject, attempt });
    const { beginningOf, routeEvent } = await import("./routing.ts");
    const beginning = await beginningOf(event, main);
    // A fault can name the conversation's files, so it is logged in that conversation's home.
    home = beginning.home;
    const routed = await routeEvent(event, beginning, env, attempt);
    await handle(routed.event, routed.settings, { inject, attempt });
  });
  process.exit(0);
}
