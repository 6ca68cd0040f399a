import { runCommand } from "citty";
import { codeOf, messageOf, UsageError, UserError } from "../../base/errors.ts";
import { VERSION } from "../../base/self.ts";
import { loadHomes, type Settings } from "../../base/settings.ts";
import { quoted } from "../../base/text.ts";
import { OPERATIONS } from "../../operations/all.ts";
import { chosenFolder, settingsAt } from "../../store/projects/homes.ts";
import { configProblems } from "../doctor/config-checks.ts";
import { parseArguments } from "./arguments.ts";
import type { Command } from "./command.ts";
import { commandFor } from "./from-operation.ts";
import { helpForAll, helpForCommand, helpForGroup, helpForTopic, overview } from "./help.ts";
import { parametersOf } from "./parameters.ts";
import { didYouMean, meantByFirst, meantBySecond } from "./slips.ts";
import { StrayArgument } from "./split-arguments.ts";
import { messages, print } from "./terminal.ts";
import { byTopic, listedCommands, TOPICS } from "./topics.ts";
import { commandTree, groupOf, namingWords } from "./tree.ts";

/** Commands, keyed by their heading in the reference. */
type Sections = Record<string, Command[]>;

const FLAG = /^--?[a-z][\w-]*(=|$)/i;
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

  const [first, second] = words;
  if (first === undefined || HELP_FLAG.test(first) || (wantsHelp && /^(-.*|all|help)$/.test(first))) {
    const wantsAll = words.includes("--all") || words.includes("all");
    return show((wantsAll ? helpForAll : overview)(byTopic(await allCommands())));
  }

  // `main.ts` runs the hook itself, so this is `help hook`.
  if (first === "hook") return (await import("../hooks/main.ts")).runHook(["--help"]);

  // The everyday commands start without loading `setup`, `doctor` and the rest.
  const hasFirst = (sections: Sections): boolean =>
    Object.values(sections)
      .flat()
      .some((command) => groupOf(command) === first);
  const operations = operationCommands();
  const sections = hasFirst(operations) ? operations : await allCommands();
  if (!hasFirst(sections)) {
    const topic = wantsHelp && Object.hasOwn(TOPICS, first) && byTopic(sections)[first];
    if (topic) return show(helpForTopic(first, topic));
    const otherwise = first.startsWith("-") ? "Flags go after the command." : "See `moorline --help`.";
    return notACommand(first, meantByFirst(words, listedCommands(sections)), otherwise);
  }

  const commands = Object.values(sections).flat();
  const listed = listedCommands(sections);
  const family = listed.filter(({ name }) => name.startsWith(`${first} `));
  const naming = namingWords(commands, words);
  const stray = naming.length === 1 && second !== undefined && !FLAG.test(second) ? second : undefined;
  const meant = (): string[] => (stray === undefined ? [] : meantBySecond(first, stray, listed));
  const asGroup = async (): Promise<number> =>
    stray === undefined && (wantsHelp || second === undefined)
      ? show(await helpForGroup(first, family))
      : notACommand(`${first} ${second}`, meant(), `Use one of: ${family.map(({ name }) => name).join(", ")}.`);

  async function asCommand(command: Command): Promise<number> {
    // `graph` is also an MCP tool's adapter, but to a person it is a group.
    const isAdapter = family.length > 0 && !listed.includes(command);
    if (isAdapter && !parametersOf(command)[0]?.choices?.some((action) => words.includes(String(action))))
      return asGroup();
    if (wantsHelp) return show(await helpForCommand(command, naming.length === 1 ? family : []));
    // `backup ls` would otherwise write a backup called "ls".
    if (stray === "ls" && meant().length > 0) return notACommand(`${first} ${stray}`, meant(), "");
    return execute(command, words.slice(naming.length)).catch((error: unknown) =>
      error instanceof StrayArgument && meant().length > 0
        ? notACommand(`${first} ${stray}`, meant(), "")
        : report(error, command),
    );
  }

  // The exit status is kept here, since citty discards what a subcommand returns.
  let status = 0;
  const tree = commandTree(commands, naming, {
    async onCommand(command) {
      status = await asCommand(command);
    },
    async onGroup() {
      status = await asGroup();
    },
  });
  await runCommand(tree, { rawArgs: naming });
  return status;
}

async function execute(command: Command, args: string[]): Promise<number> {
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
}

export async function allCommands(): Promise<Sections> {
  return (await import("./commands/index.ts")).withOtherCommands(operationCommands());
}

function operationCommands(): Sections {
  return Object.fromEntries(
    Object.entries(OPERATIONS).map(([heading, operations]) => [heading, operations.map(commandFor)]),
  );
}

function notACommand(typed: string, meant: string[], otherwise: string): number {
  const advice = meant.length > 0 ? didYouMean(meant.map((line) => `moorline ${line}`)) : otherwise;
  return report(new UsageError(`${quoted(typed)} is not a command. ${advice}`));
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
