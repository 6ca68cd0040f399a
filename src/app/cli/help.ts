import { VERSION } from "../../base/self.ts";
import { type Parameter, parametersOf } from "./arguments.ts";
import type { Command } from "./command.ts";
import { FOR_PERSON } from "./terminal.ts";

const { paint } = FOR_PERSON;

const FIRST_STEPS = ['moorline remember "Deploys go through staging first"', 'moorline search "how do we release?"'];

export function overview(sections: Record<string, Command[]>, examples: string[] = FIRST_STEPS): string {
  const width = Math.max(...Object.values(sections).flatMap((commands) => commands.map(({ name }) => name.length)));
  return [
    `Moorline ${VERSION}: one shared, private, lasting memory for coding agents.`,
    ...Object.entries(sections).map(([heading, commands]) =>
      section(
        heading,
        commands.map(({ name, description }) => row(name, width, description.split(/(?<=\.) /)[0] ?? "")),
      ),
    ),
    exampleSection(examples),
    "`moorline COMMAND --help` shows a command's flags and examples.",
  ].join("\n\n");
}

export function helpFor(command: Command): string {
  const rows = [...parametersOf(command).map(describeParameter), { usage: "--json", text: "Print one JSON document." }];
  const width = Math.max(...rows.map(({ usage }) => usage.length));
  return [
    command.description,
    section("Usage", [`  ${usageOf(command)}`]),
    section(
      "Arguments",
      rows.map(({ usage, text }) => row(usage, width, text)),
    ),
    exampleSection(examplesOf(command)),
  ].join("\n\n");
}

export function usageOf(command: Command): string {
  const positionals = parametersOf(command)
    .filter(({ isPositional }) => isPositional)
    .map(({ label, isRequired }) => (isRequired ? label : `[${label}]`));
  return ["moorline", command.name, ...positionals, "[flags]"].join(" ");
}

export function examplesOf({ examples, name }: Command): string[] {
  return examples.map((example) => (example.startsWith(name) ? `moorline ${example}` : example));
}

export function describeParameter(parameter: Parameter): { usage: string; text: string } {
  const { label, isPositional, type, description, choices, fallback } = parameter;
  const value = type === "string" ? label.slice(2).toUpperCase() : "N";
  if (type === "boolean") return { usage: fallback === true ? label.replace("--", "--no-") : label, text: description };
  const notes = [
    choices && `One of: ${choices.join(", ")}.`,
    fallback && String(fallback) && `The default is ${fallback}.`,
  ];
  return { usage: isPositional ? label : `${label} ${value}`, text: [description, ...notes].filter(Boolean).join(" ") };
}

function exampleSection(examples: string[]): string {
  return section(
    "Examples",
    examples.map((example) => `  ${example}`),
  );
}

function section(heading: string, lines: string[]): string {
  return [paint("strong", heading), ...lines].join("\n");
}

function row(name: string, width: number, text: string): string {
  return `  ${paint("id", name.padEnd(width))}  ${text}`;
}
