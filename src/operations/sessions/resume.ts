import { z } from "zod";
import { agentsWith } from "../../agents/registry.ts";
import { shellWord } from "../../base/shell.ts";
import { printable } from "../../base/text.ts";
import { flag } from "../inputs.ts";
import { defineOperation } from "../operation.ts";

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
  render: ({ folder, command }) => printable(`cd ${shellWord(folder)} && ${command.map(shellWord).join(" ")}`),
  notices: ({ warnings }) => warnings,
  startsProgram: (result, { print }) => (print ? undefined : result),
});
