import { runCommand } from "citty";
import { codeOf, messageOf, UsageError, UserError } from "../../base/errors.ts";
import { VERSION } from "../../base/self.ts";
import { loadHomes, type Settings } from "../../base/settings.ts";
import { OPERATIONS } from "../../operations/all.ts";
import { chosenFolder, settingsAt } from "../../store/projects/homes.ts";
import { configProblems } from "../doctor/config-checks.ts";
import { parseArguments } from "./arguments.ts";
import type { Command } from "./command.ts";
import { commandFor } from "./from-operation.ts";
import { helpForCommand, helpForGroup, overview } from "./help.ts";
import { messages, print } from "./terminal.ts";
import { commandTree, groupOf, namingWords } from "./tree.ts";

const HELP_FLAG = /^(--help|-h)$/;
/**
 * Commands that print no config warnings: `doctor` lists the problems itself, and no person reads the others' output.
 */
const WITHOUT_WARNINGS = ["doctor", "worker", "parser", "completions"];

/** Runs a command line and gives its exit status: 0 for success, 1 for a failure, 2 for a wrong call. */
export async function runCli(args: string[]): Promise<number> {
  // A closed pipe, as in `moorline export | head`, is not a failure.
  process.stdout.on("error", (error) => process.exit(codeOf(error) === "EPIPE" ? 0 : report(error)));
  if (/^(--version|-v|version)$/.test(args[0] ?? "")) return show(VERSION);
  const words = args[0] === "help" ? [...args.slice(1), "--help"] : args;
  const wantsHelp = words
    .slice(0, words.includes("--") ? words.indexOf("--") : undefined)
    .some((word) => HELP_FLAG.test(word));

  const [first] = words;
  if (first === undefined || HELP_FLAG.test(first)) return show(overview(await allCommands()));

  // The everyday commands start without loading `setup`, `doctor` and the rest.
  const hasFirst = (commands: Command[]): boolean => commands.some((command) => groupOf(command) === first);
  const operations = Object.values(operationCommands()).flat();
  const commands = hasFirst(operations) ? operations : Object.values(await allCommands()).flat();
  if (!hasFirst(commands)) return notACommand(first, "See `moorline --help`.");

  // The exit status is kept here, since citty discards what a subcommand returns.
  let status = 0;
  const naming = namingWords(commands, words);
  const tree = commandTree(commands, naming, {
    async onCommand(command) {
      status = wantsHelp
        ? await show(await helpForCommand(command))
        : await execute(command, words.slice(naming.length));
    },
    async onGroup(name, members) {
      const advice = `Use one of: ${members.map((command) => command.name).join(", ")}.`;
      status = wantsHelp ? await show(await helpForGroup(name, members)) : notACommand(name, advice);
    },
  });
  await runCommand(tree, { rawArgs: naming });
  return status;
}

async function execute(command: Command, args: string[]): Promise<number> {
  try {
    const { input, json, rest } = await parseArguments(command, args);
    const invocation = {
      json,
      rest,
      // Read on demand, so that `doctor` can report a config that does not load.
      get settings(): Settings {
        return settingsAt(process.cwd());
      },
    };
    if (!WITHOUT_WARNINGS.includes(command.name)) warnOfConfig(chosenFolder(process.cwd(), input.project));
    return (await command.run(input, invocation)) ?? 0;
  } catch (error) {
    return report(error, command);
  }
}

/** Every command, keyed by help heading. */
export async function allCommands(): Promise<Record<string, Command[]>> {
  return (await import("./commands/index.ts")).withOtherCommands(operationCommands());
}

function operationCommands(): Record<string, Command[]> {
  return Object.fromEntries(
    Object.entries(OPERATIONS).map(([heading, operations]) => [heading, operations.map(commandFor)]),
  );
}

function notACommand(word: string, advice: string): number {
  return report(new UsageError(`${JSON.stringify(word)} is not a command. ${advice}`));
}

function warnOfConfig(folder: string): void {
  try {
    for (const problem of configProblems(loadHomes(), folder)) messages.warn(problem);
  } catch (error) {
    // A config that does not load is reported by the command, if that needs it.
    if (!(error instanceof UserError)) throw error;
  }
}

async function show(text: string): Promise<number> {
  await print(text);
  return 0;
}

function report(error: unknown, command?: Command): number {
  const isExpected = error instanceof UserError || codeOf(error) !== "";
  messages.error(isExpected || !(error instanceof Error) ? messageOf(error) : error.stack);
  if (!(error instanceof UsageError)) return 1;
  if (command) messages.info(`See \`moorline ${command.name} --help\`.`);
  return 2;
}
