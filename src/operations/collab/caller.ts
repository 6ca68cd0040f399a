import { z } from "zod";
import { agentOfAuthor } from "../../agents/caller.ts";
import type { Site } from "../../extras/collab/start.ts";
import { locateCheckout } from "../../store/projects/checkout.ts";
import type { Context } from "../operation.ts";

export const COLLAB_ID = z.string().describe("The collaboration's id, or the start of it.");

export const optionalText = (description: string): z.ZodOptional<z.ZodString> =>
  z.string().optional().describe(description);

export const AGENT = z.string().optional().meta({ flag: "as", description: "The agent to speak for." });

/** The MCP SDK's clients give up on a tool after 60 seconds, and the most patient agents after 300. */
export const WAIT_SECONDS = { most: 280, terminal: 270, other: 50 };

export function defaultWait({ author }: Context): number {
  if (author === "cli") return WAIT_SECONDS.terminal;
  return agentOfAuthor(author)?.server.waitSeconds ?? WAIT_SECONDS.other;
}

/** An MCP client goes by its own name, and the terminal and the dashboard speak for the user. */
export function agentOf(given: string | undefined, { author }: Context): string {
  return given || (author === "cli" || author === "dashboard" ? "user" : author);
}

export function siteOf({ store, settings, cwd }: Context): Site {
  return { store, settings, root: locateCheckout(cwd).root };
}

/** Models fill the fields that they do not mean with an empty string, or false. */
export function withoutBlanks<Input extends object>(input: Input): Input {
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== "" && value !== false)) as Input;
}
