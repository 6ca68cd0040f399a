import { z } from "zod";
import { readableCommand } from "../../base/command-text.ts";
import { UsageError, UserError } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import { Approvals, type CommandSite, isPersonAtTerminal } from "../../knowledge/claims/commands/approvals.ts";
import { flag } from "../inputs.ts";
import { type Context, defineOperation } from "../operation.ts";

// `approve` and `revoke` are neither MCP tools nor offered to the dashboard: they are for a person at a terminal.

const GLOBAL_FLAG = flag("For global notes, whose commands run in the home folder.");

export const approve = defineOperation({
  name: "approve",
  description: "Let one exact command run in this repository, on this machine. It takes a person at a terminal.",
  examples: ['approve "npm test"', 'approve "node --version" --global'],
  access: "write",
  positionals: ["command"],
  input: z.object({
    command: z.string().trim().min(1).describe("The command, as a note or a contract has it."),
    global: GLOBAL_FLAG,
    yes: flag("Do not ask. It still takes a person at a terminal."),
  }),
  async run({ global, yes, ...input }, context) {
    const command = readableCommand(input.command);
    const { approvalQuestion, folderOf } = await import("../../knowledge/claims/commands/shell.ts");
    const { approvals, site } = approvalsFor(global, context);
    if (!approvals.has(command)) {
      if (!isPersonAtTerminal() || !(yes || (await context.confirm(approvalQuestion(command, site))))) {
        throw new UsageError("Nothing was approved. Only the user can approve a command, in a terminal of their own.");
      }
      approvals.grant(command);
    }
    return { command, folder: folderOf(site) };
  },
  render: ({ command }) => `Approved: ${command}`,
});

export const revoke = defineOperation({
  name: "revoke",
  description: "Take back the approval of a command in this repository.",
  examples: ['revoke "npm test"', "revoke --all"],
  access: "write",
  positionals: ["command"],
  input: z.object({
    command: z.string().trim().optional().describe("The command, as it was approved."),
    all: flag("Every command."),
    global: GLOBAL_FLAG,
  }),
  async run({ command, all, global }, context) {
    if (Boolean(command) === Boolean(all)) throw new UsageError("Give either a command or --all.");
    const { approvals } = approvalsFor(global, context);
    const revoked = approvals.revoke(command || undefined);
    if (approvals.inConfig.some((listed) => all || listed === command)) {
      throw new UserError("What config.toml lists under [approvals] is still approved. Take it out of that file.");
    }
    if (revoked > 0 || all) return { revoked };
    throw new UserError("That command is not approved here. Check its spelling, or revoke them all with --all.");
  },
  render: ({ revoked }) => `Revoked ${count(revoked, "approval")}.`,
});

function approvalsFor(isGlobal: boolean | undefined, context: Context): { approvals: Approvals; site?: CommandSite } {
  const site = isGlobal ? undefined : ensureCommandSite(context);
  return { approvals: new Approvals(context.settings, site), site };
}

export function ensureCommandSite({ workspace }: Context): CommandSite {
  const checkout = workspace.checkout();
  if (checkout) return { checkout, project: workspace.ensureProject() };
  throw new UserError("That project has no folder on this machine. Run this from the project's folder.");
}
