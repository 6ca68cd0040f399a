import { UserError } from "./errors.ts";
import { shellWord } from "./shell.ts";

const MAX_COMMAND_CHARS = 1000;
/** Line breaks, control codes, and whatever takes no room on a screen or reorders it. */
const HIDDEN = /[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/u;

/**
 * Trims a command. Throws if it is too long or has hidden characters, since the user must see all that they approve.
 */
export function readableCommand(given: string): string {
  const command = given.trim();
  if (command.length > MAX_COMMAND_CHARS) {
    throw new UserError(
      `The command has ${command.length} characters, over the limit of ${MAX_COMMAND_CHARS}. Put it in a script.`,
    );
  }
  if (!HIDDEN.test(command)) return command;
  throw new UserError("The command holds a line break, a tab or an invisible character. Write it as one plain line.");
}

/** The shell line that approves a command. */
export function approvalLine(command: string): string {
  return `moorline approve ${shellWord(command)}`;
}
