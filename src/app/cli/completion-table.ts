// What can be typed at each point of a command line, worked out from the command definitions.

import type { Command } from "./command.ts";
import { type Parameter, parametersOf } from "./parameters.ts";
import { groupOf } from "./tree.ts";

export type Choice = [word: string, description: string];

/** What may follow `path`, which is the empty string, a command, or the first word of a family such as `config`. */
export interface CompletionPoint {
  path: string;
  /** Candidates for the word right after `path`: subcommands, and the values of the first positional. */
  words: Choice[];
  /** Whether a positional is free text, for which the shell offers files. */
  takesText: boolean;
  flags: Choice[];
  /** The flags that take a value, each with the values that it knows. */
  values: [flag: string, words: string[]][];
}

const HELP: Choice = ["--help", "Show the flags and examples"];
const JSON_FLAG: Choice = ["--json", "Print one JSON document"];

export function completionTable(commands: Command[]): CompletionPoint[] {
  const paths = new Set(["", ...commands.flatMap((command) => [groupOf(command), command.name])]);
  return [...paths].map((path) => {
    const command = commands.find(({ name }) => name === path);
    const parameters = command ? parametersOf(command) : [];
    const flags = parameters.filter(({ isPositional }) => !isPositional);
    const first = parameters.find(({ key }) => key === command?.positionals?.[0]);
    const last: Choice[] = command ? [JSON_FLAG] : path ? [] : [["--version", "Print the version"]];
    return {
      path,
      words: [...wordsAfter(path, commands), ...valuesOf(first).map((word): Choice => [word, ""])],
      takesText: parameters.some((each) => each.isPositional && valuesOf(each).length === 0),
      flags: [...flags.flatMap(spellings), ...last, HELP],
      values: flags.filter(({ type }) => type !== "boolean").map((flag) => [flag.label, valuesOf(flag)]),
    };
  });
}

function wordsAfter(path: string, commands: Command[]): Choice[] {
  const prefix = path && `${path} `;
  const below = commands.filter(({ name }) => name.startsWith(prefix));
  const byWord = Map.groupBy(below, ({ name }) => name.slice(prefix.length).replace(/ .*/, ""));
  return [...byWord].map(([word, family]) => {
    const own = family.find(({ name }) => name === prefix + word);
    return [word, own ? firstSentence(own.description) : family.map(({ name }) => name.replace(/.* /, "")).join(", ")];
  });
}

function valuesOf(parameter: Parameter | undefined): string[] {
  return (parameter?.choices ?? parameter?.examples ?? []).map(String);
}

function spellings({ label, type, fallback, description }: Parameter): Choice[] {
  const negated = label.replace("--", "--no-");
  if (type === "boolean" && fallback === true)
    return [[negated, firstSentence(description.replace(/.*?(?=--no-)/, ""))]];
  return [label, ...(description.includes(negated) ? [negated] : [])].map((flag) => [flag, firstSentence(description)]);
}

function firstSentence(description: string): string {
  return description.replace(/\.(\s.*)?$/s, "").replaceAll("`", "");
}
