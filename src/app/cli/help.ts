import { stripVTControlCharacters } from "node:util";
import { type ArgDef, type CommandDef, renderUsage } from "citty";
import { VERSION } from "../../base/self.ts";
import { type Parameter, parametersOf } from "./arguments.ts";
import type { Command } from "./command.ts";
import { FOR_PERSON, hasColour } from "./terminal.ts";

const { paint } = FOR_PERSON;

const FIRST_STEPS = ['moorline remember "Deploys go through staging first"', 'moorline search "how do we release?"'];
const JSON_FLAG: ArgDef = { type: "boolean", description: "Print one JSON document." };

/** Lists every command under headings. citty's own list does not support headings. */
export function overview(sections: Record<string, Command[]>): string {
  const width = Math.max(...Object.values(sections).flatMap((commands) => commands.map(({ name }) => name.length)));
  const row = (command: Command): string => `${paint("id", command.name.padEnd(width))}  ${summaryOf(command)}`;
  return [
    `Moorline ${VERSION}: one shared, private, lasting memory for coding agents.`,
    ...Object.entries(sections).map(([heading, commands]) => section(heading, commands.map(row))),
    section("Examples", FIRST_STEPS),
    "`moorline COMMAND --help` shows a command's flags and examples.",
  ].join("\n\n");
}

export function helpForCommand(command: Command): Promise<string> {
  const args = { ...Object.fromEntries(parametersOf(command).map(argumentOf)), json: JSON_FLAG };
  return usage({ meta: { name: command.name, description: command.description }, args }, examplesOf(command));
}

export function helpForGroup(name: string, commands: Command[]): Promise<string> {
  const rows = commands.map((each) => [each.name.slice(name.length + 1), { meta: { description: summaryOf(each) } }]);
  return usage(
    { meta: { name, description: "A group of commands" }, subCommands: Object.fromEntries(rows) },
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

function section(heading: string, lines: string[]): string {
  return [paint("strong", heading), ...lines.map((line) => `  ${line}`)].join("\n");
}
