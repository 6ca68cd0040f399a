import { z } from "zod";
import { agentOfAuthor } from "../../agents/caller.ts";
import type { CollabContext } from "../../extras/collab/start.ts";
import { locateCheckout } from "../../store/projects/checkout.ts";
import type { Context } from "../operation.ts";

export const COLLAB_ID = z.string().describe("The collaboration's id, or the start of it.");

export const optionalText = (description: string): z.ZodOptional<z.ZodString> =>
  z.string().optional().describe(description);

export const AGENT = z.string().optional().meta({ flag: "as", description: "The agent to speak for." });

/** Waits stay below clients' tool timeouts: 60 seconds in the MCP SDK, and at most 300 in agents. */
export const WAIT_SECONDS = { most: 280, terminal: 270, other: 50 };

export function defaultWait({ author }: Context): number {
  if (author === "cli") return WAIT_SECONDS.terminal;
  return agentOfAuthor(author)?.server?.waitSeconds ?? WAIT_SECONDS.other;
}

/**
 * The agent that a call speaks for. The default is the MCP client's name, or the user for the CLI and the dashboard.
 */
export function agentOf(given: string | undefined, { author }: Context): string {
  return given || (author === "cli" || author === "dashboard" ? "user" : author);
}

export function collabContext({ store, settings, cwd }: Context): CollabContext {
  return { store, settings, root: locateCheckout(cwd).root };
}

/** Drops empty strings and false, which models pass for optional fields that they mean to leave out. */
export function withoutBlanks<Input extends object>(input: Input): Input {
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== "" && value !== false)) as Input;
}
