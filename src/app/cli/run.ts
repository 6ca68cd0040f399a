import { codeOf, messageOf, UsageError, UserError } from "../../base/errors.ts";
import { VERSION } from "../../base/self.ts";
import { loadHomes, type Settings } from "../../base/settings.ts";
import { OPERATIONS } from "../../operations/all.ts";
import { chosenFolder, settingsAt } from "../../store/projects/homes.ts";
import { configProblems } from "../doctor/config-checks.ts";
import { parseArguments } from "./arguments.ts";
import type { Command } from "./command.ts";
import { commandFor } from "./from-operation.ts";
import { examplesOf, helpFor, overview } from "./help.ts";
import { print, tell } from "./terminal.ts";

/** `doctor` lists the problems itself, and no person reads the others. */
const WITHOUT_WARNINGS = ["doctor", "worker", "parser", "completions"];

/** Runs a command line and gives its exit status: 0 for success, 1 for a failure, 2 for a wrong call. */
export async function runCli(args: string[]): Promise<number> {
  // `moorline export | head` has not failed.
  process.stdout.on("error", (error) => process.exit(codeOf(error) === "EPIPE" ? 0 : report(error)));
  if (/^(--version|-v|version)$/.test(args[0] ?? "")) return show(VERSION);
  const words = args[0] === "help" ? [...args.slice(1), "--help"] : args;
  const wantsHelp = words
    .slice(0, words.includes("--") ? words.indexOf("--") : undefined)
    .some((word) => /^(--help|-h)$/.test(word));

  const command = named(operationCommands(), words) ?? named(await allCommands(), words);
  if (!command) return withoutCommand(words, wantsHelp);
  if (wantsHelp) return show(helpFor(command));
  try {
    const { input, json, rest } = await parseArguments(command, words.slice(command.name.split(" ").length));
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

/** By heading. */
export async function allCommands(): Promise<Record<string, Command[]>> {
  return (await import("./commands/index.ts")).withOtherCommands(operationCommands());
}

function operationCommands(): Record<string, Command[]> {
  return Object.fromEntries(
    Object.entries(OPERATIONS).map(([heading, operations]) => [heading, operations.map(commandFor)]),
  );
}

/** The longest name wins, so that `sessions show` is not taken for `sessions`. */
function named(sections: Record<string, Command[]>, [first, second]: string[]): Command | undefined {
  const commands = Object.values(sections).flat();
  return commands.find(({ name }) => name === `${first} ${second}`) ?? commands.find(({ name }) => name === first);
}

async function withoutCommand([first]: string[], wantsHelp: boolean): Promise<number> {
  const sections = await allCommands();
  const family = Object.values(sections)
    .flat()
    .filter(({ name }) => name.startsWith(`${first} `));
  const examples = family.flatMap((command) => examplesOf(command).slice(0, 1));
  if (wantsHelp && family.length > 0) return show(overview({ Commands: family }, examples));
  if (first === undefined || /^(--help|-h)$/.test(first)) return show(overview(sections));
  const next =
    family.length > 0 ? `Use one of: ${family.map(({ name }) => name).join(", ")}.` : "See `moorline --help`.";
  return report(new UsageError(`${JSON.stringify(first)} is not a command. ${next}`));
}

function warnOfConfig(folder: string): void {
  try {
    for (const problem of configProblems(loadHomes(), folder)) tell(`moorline: ${problem}`);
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
  tell(`moorline: ${isExpected || !(error instanceof Error) ? messageOf(error) : error.stack}`);
  if (!(error instanceof UsageError)) return 1;
  if (command) tell(`See \`moorline ${command.name} --help\`.`);
  return 2;
}
