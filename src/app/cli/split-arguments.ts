// Divides a command's arguments into flags and positionals, and says what was meant where that fails.
import { parseArgs } from "node:util";
import { UsageError } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";
import type { Parameter } from "./parameters.ts";
import { didYouMean, nearestFlags } from "./slips.ts";

/** A temporary prefix that stops `parseArgs` from taking an argument such as "- a bullet" or "-1 is odd" for a flag. */
const LITERAL = "\0";
const IS_TEXT = /^-(?!$|-$|[a-z]$|-[a-z][\w-]*(=|$))/i;

type Options = Record<string, { type: "boolean" | "string"; multiple?: boolean; short?: string }>;

/** A positional for which the command has no place. */
export class StrayArgument extends UsageError {}

/** `slots` are the positional parameters, in order. Spare words are joined to the last if that is free text. */
export function splitArguments(
  flags: Parameter[],
  slots: Parameter[],
  args: string[],
): { values: Record<string, unknown>; positionals: string[] } {
  const options: Options = { json: { type: "boolean" } };
  for (const { label, type, isList } of flags) {
    const short = label === "--yes" && { short: "y" };
    options[label.slice(2)] = { type: type === "boolean" ? "boolean" : "string", multiple: isList, ...short };
  }
  const config = { args: args.map((arg) => (IS_TEXT.test(arg) ? LITERAL + arg : arg)), options, allowNegative: true };
  const last = slots.at(-1);
  const takesWords = last?.readsStdin === true;

  const { tokens } = parseArgs({ ...config, strict: false, tokens: true });
  for (const { name, rawName, value, inlineValue } of tokens.filter((token) => token.kind === "option")) {
    const type = Object.hasOwn(options, name) ? options[name]?.type : undefined;
    if (!type || (type === "string" && rawName !== `--${name}`)) throw unknownFlag(rawName, options, takesWords);
    if (type === "boolean" && value !== undefined) throw new UsageError(`${rawName} takes no value.`);
    if (type === "string" && (value === undefined || (!inlineValue && /^-./.test(value)))) {
      throw new UsageError(`${rawName} needs a value. Write one that begins with a dash as ${rawName}=VALUE.`);
    }
  }
  const { values, positionals } = parseArgs({ ...config, allowPositionals: true });
  const result = {
    values: Object.fromEntries(Object.entries(values).map(([name, value]) => [name, unmarked(value)])),
    positionals: unmarked(positionals) as string[],
  };
  if (positionals.length <= slots.length || last?.isList) return result;

  const oneDash = result.positionals.find((word) => word.startsWith("-") && Object.hasOwn(options, word.slice(1)));
  if (oneDash) throw unknownFlag(oneDash, options, takesWords);
  if (!takesWords) throw stray(result.positionals.slice(slots.length), flags, slots);

  // In `remember run npm install --global foo`, the flag is a word of the note. Obeying it would lose that word.
  const places = tokens.flatMap(({ kind, index }) => (kind === "positional" ? index : [])).slice(slots.length - 1);
  const within = tokens.find(
    ({ index }) => index > Math.min(...places) && index < Math.max(...places) && !places.includes(index),
  );
  if (within) {
    throw new UsageError(`${args[within.index]} stands in the middle of ${last.label}. Put the text in quotes.`);
  }
  const text = result.positionals.slice(slots.length - 1).join(" ");
  return { ...result, positionals: [...result.positionals.slice(0, slots.length - 1), text] };
}

function unmarked(value: unknown): unknown {
  return Array.isArray(value) ? value.map(unmarked) : typeof value === "string" ? value.replace(LITERAL, "") : value;
}

function unknownFlag(given: string, options: Options, takesWords: boolean): UsageError {
  const negated = Object.keys(options).flatMap((name) => (options[name]?.type === "boolean" ? `no-${name}` : []));
  const near = nearestFlags(
    given,
    given.startsWith("--no") ? [...Object.keys(options), ...negated] : Object.keys(options),
  );
  const advice =
    near.length > 0 ? didYouMean(near) : takesWords ? "If it is part of the text, put that in quotes." : "";
  return new UsageError(`There is no flag ${given} here. ${advice}`.trimEnd());
}

function stray([word = "", ...others]: string[], flags: Parameter[], slots: Parameter[]): UsageError {
  const [meant] = [
    ...flags.flatMap(({ label, choices = [] }) =>
      choices
        .filter((choice) => [word, word.replace(/s$/, "")].includes(String(choice)))
        .map((each) => `${label} ${each}`),
    ),
    ...flags.flatMap(({ label }) => (label === `--${word}` ? label : [])),
    ...flags.flatMap(({ label, readsStdin }) => (readsStdin ? `${label} ${quoted([word, ...others].join(" "))}` : [])),
  ];
  const advice = slots.length > 0 ? "Put text with spaces in quotes." : "This command takes only flags.";
  return new StrayArgument(`${quoted(word)} is one argument too many. ${meant ? didYouMean([meant]) : advice}`);
}
