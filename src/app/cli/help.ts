import { stripVTControlCharacters } from "node:util";
import { type ArgDef, type CommandDef, renderUsage } from "citty";
import { VERSION } from "../../base/self.ts";
import type { Command } from "./command.ts";
import { type Parameter, parametersOf } from "./parameters.ts";
import { FOR_PERSON, hasColour } from "./terminal.ts";
import { EVERYDAY, TOPICS } from "./topics.ts";

const { paint } = FOR_PERSON;

const TITLE = `Moorline ${VERSION}: one shared, private, lasting memory for coding agents.`;
const ON_TOPICS = "`moorline help TOPIC` lists a topic's commands, and `--help --all` every one.";
const ON_ONE_COMMAND = "`moorline COMMAND --help` shows a command's flags and examples.";
const TOPIC_EXAMPLES = 3;
const JSON_FLAG: ArgDef = { type: "boolean", description: "Print one JSON document." };

/** The first screen: the everyday commands and the topics. citty's own list does not support headings. */
export function overview(topics: Record<string, Command[]>): string {
  const all = Object.values(topics).flat();
  const everyday = EVERYDAY.flatMap((name) => all.filter((command) => command.name === name));
  return [
    TITLE,
    section("Everyday commands (begin with `moorline setup`)", commandRows(everyday)),
    section("Topics", rows(Object.entries(TOPICS))),
    `${ON_TOPICS}\n${ON_ONE_COMMAND}`,
  ].join("\n\n");
}

export function helpForAll(topics: Record<string, Command[]>): string {
  const sections = Object.entries(topics).map(([topic, commands]) => section(topic, commandRows(commands)));
  return [TITLE, ...sections, ON_ONE_COMMAND].join("\n\n");
}

export function helpForTopic(topic: string, commands: Command[]): string {
  const examples = commands.slice(0, TOPIC_EXAMPLES).flatMap((command) => examplesOf(command).slice(0, 1));
  return [
    TOPICS[topic],
    section("Commands", commandRows(commands)),
    section("Examples", examples),
    ON_ONE_COMMAND,
  ].join("\n\n");
}

/** `below` are the commands whose names begin with this one's, as `sessions show` does with `sessions`. */
export async function helpForCommand(command: Command, below: Command[]): Promise<string> {
  const args = { ...Object.fromEntries(parametersOf(command).map(argumentOf)), json: JSON_FLAG };
  const own = await usage(
    { meta: { name: command.name, description: command.description }, args },
    examplesOf(command),
  );
  return below.length > 0 ? `${own}\n\n${section("COMMANDS\n", commandRows(below))}` : own;
}

export function helpForGroup(name: string, commands: Command[]): Promise<string> {
  const members = commands.map((each) => [
    each.name.slice(name.length + 1),
    { meta: { description: summaryOf(each) } },
  ]);
  return usage(
    { meta: { name, description: "A group of commands" }, subCommands: Object.fromEntries(members) },
    commands.flatMap((command) => examplesOf(command).slice(0, 1)),
  );
}

export function examplesOf({ examples, name }: Command): string[] {
  return examples.map((example) => (example.startsWith(name) ? `moorline ${example}` : example));
}

/** A parameter's description, with its choices and its default. */
export function meaningOf({ type, description, choices, fallback }: Parameter): string {
  const hasDefault = type !== "boolean" && fallback && String(fallback);
  const notes = [choices && `One of: ${choices.join(", ")}.`, hasDefault && `The default is ${fallback}.`];
  return [description, ...notes].filter(Boolean).join(" ");
}

function argumentOf(parameter: Parameter): [string, ArgDef] {
  const { key, label, type, isPositional, isRequired, fallback } = parameter;
  const description = meaningOf(parameter);
  const name = label.slice(2);
  if (isPositional) return [key, { type: "positional", required: isRequired, description }];
  if (type === "boolean") return [fallback === true ? `no-${name}` : name, { type, description }];
  return [name, { type: "string", required: isRequired, valueHint: type === "string" ? name : "n", description }];
}

async function usage(definition: CommandDef, examples: string[]): Promise<string> {
  const text = await renderUsage(definition, { meta: { name: "moorline" } });
  // citty colours a pipe too, and pads every row to the longest, which wraps into blank lines.
  const tidy = (hasColour(1) ? text : stripVTControlCharacters(text)).replace(/ +$/gm, "").trimEnd();
  return `${tidy}\n\n${section("EXAMPLES\n", examples)}`;
}

function summaryOf({ description }: Command): string {
  return description.split(/(?<=\.) /)[0] ?? "";
}

function commandRows(commands: Command[]): string[] {
  return rows(commands.map((command) => [command.name, summaryOf(command)]));
}

function rows(pairs: [name: string, meaning: string][]): string[] {
  const width = Math.max(...pairs.map(([name]) => name.length));
  return pairs.map(([name, meaning]) => `${paint("id", name.padEnd(width))}  ${meaning}`);
}

function section(heading: string, lines: string[]): string {
  return [paint("strong", heading), ...lines.map((line) => `  ${line}`)].join("\n");
}
