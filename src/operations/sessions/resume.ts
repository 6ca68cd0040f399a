import { z } from "zod";
import { agentsWith } from "../../agents/registry.ts";
import { shellWord } from "../../base/shell.ts";
import { printable } from "../../base/text.ts";
import { flag } from "../inputs.ts";
import { defineOperation } from "../operation.ts";

/** Quoting comes last, since the removal of an escape sequence could take a closing quote with it. */
const shown = (word: string): string => shellWord(printable(word));

export const sessionsResume = defineOperation({
  name: "sessions resume",
  description: "Reopen a conversation in its own agent, or hand it to another. Without a terminal, print the command.",
  examples: ["sessions resume 29610866", "sessions resume 29610866 --print"].concat(
    agentsWith("program")
      .slice(1, 2)
      .map(({ name }) => `sessions resume 29610866 --in ${name}`),
  ),
  access: "reveal",
  positionals: ["id"],
  input: z.object({
    id: z.string().describe("A conversation's id, or the start of it."),
    in: z
      .enum(agentsWith("program").map(({ name }) => name))
      .optional()
      .describe("Start this agent on a hand-off: the ledger and the last messages."),
    print: flag("Only print the command."),
  }),
  run: async ({ id, in: agent }, context) => (await import("./resumption.ts")).resumptionOf(id, agent, context),
  render: ({ folder, command }) => `cd ${shown(folder)} && ${command.map(shown).join(" ")}`,
  notices: ({ warnings }) => warnings,
  startsProgram: (result, { print }) => (print ? undefined : result),
});
