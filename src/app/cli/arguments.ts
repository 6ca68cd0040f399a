import { parseArgs } from "node:util";
import { z } from "zod";
import { messageOf, UsageError, UserError } from "../../base/errors.ts";
import { MAX_MESSAGE_BYTES } from "../../base/limits.ts";
import { parseInput } from "../../operations/service.ts";
import type { Command } from "./command.ts";

/** One key of a command's input, as the command line sees it. */
export interface Parameter {
  key: string;
  /** `--dry-run`, or `TEXT` for a positional one. */
  label: string;
  isPositional: boolean;
  isRequired: boolean;
  isList: boolean;
  type: string;
  choices?: unknown[];
  /** Values for a shell to offer, where they are too many for the help. */
  examples?: unknown[];
  fallback?: unknown;
  description: string;
  readsStdin: boolean;
}

export function parametersOf({ input, positionals = [] }: Command): Parameter[] {
  const { properties = {}, required = [] } = z.toJSONSchema(input, { io: "input" });
  return Object.entries(properties as Record<string, z.core.JSONSchema.JSONSchema>).map(([key, schema]) => {
    const item = (schema.items ?? schema) as z.core.JSONSchema.JSONSchema;
    const isPositional = positionals.includes(key);
    return {
      key,
      label: isPositional ? key.toUpperCase() : `--${schema.flag ?? key.replaceAll("_", "-")}`,
      isPositional,
      isRequired: required.includes(key),
      isList: schema.type === "array",
      type: String(item.type),
      choices: item.enum,
      examples: schema.examples,
      fallback: schema.default,
      description: schema.description ?? "",
      readsStdin: schema.stdin === true,
    };
  });
}

/** A temporary prefix that stops `parseArgs` from taking an argument such as "- a bullet" or "-1 is odd" for a flag. */
const LITERAL = "\0";

export async function parseArguments(
  command: Command,
  args: string[],
): Promise<{ input: Record<string, unknown>; json: boolean; rest: string[] }> {
  const parameters = parametersOf(command);
  const end = command.passesThrough && args.includes("--") ? args.indexOf("--") : args.length;
  const { values, positionals } = splitArguments(parameters, args.slice(0, end));
  const slots = command.positionals ?? [];
  const takesMany = parameters.some(({ isPositional, isList }) => isPositional && isList);
  if (positionals.length > slots.length && !takesMany) {
    const advice = slots.length > 0 ? "Put text with spaces in quotes" : "This command takes only flags";
    throw new UsageError(`${JSON.stringify(positionals[slots.length])} is one argument too many. ${advice}.`);
  }

  const given: Record<string, unknown> = {};
  for (const { key, label, isPositional, type, readsStdin, choices, isList } of parameters) {
    const from = isPositional ? positionals.slice(slots.indexOf(key)) : [];
    const value = isPositional ? (isList && from.length > 0 ? from : from[0]) : values[label.slice(2)];
    if (value === undefined) continue;
    if (readsStdin && value === "-") given[key] = await readStdin();
    else if (isList && choices) given[key] = String(value).split(",");
    else given[key] = /^(number|integer)$/.test(type) && /^-?[\d.]+$/.test(String(value)) ? Number(value) : value;
  }
  const labelOf = (key: string): string => parameters.find((parameter) => parameter.key === key)?.label ?? key;
  return { input: parseInput(command.input, given, labelOf), json: values.json === true, rest: args.slice(end + 1) };
}

function splitArguments(
  parameters: Parameter[],
  args: string[],
): { values: Record<string, unknown>; positionals: string[] } {
  const flags = parameters
    .filter(({ isPositional }) => !isPositional)
    .map(({ label, type, isList }) => [
      label.slice(2),
      { type: type === "boolean" ? "boolean" : "string", multiple: isList, ...(label === "--yes" && { short: "y" }) },
    ]);
  const unmarked = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(unmarked) : typeof value === "string" ? value.replace(LITERAL, "") : value;
  try {
    const { values, positionals } = parseArgs({
      args: args.map((arg) => (/^-(?!$|-$|[a-z]$|-[a-z][\w-]*(=|$))/i.test(arg) ? LITERAL + arg : arg)),
      options: { ...Object.fromEntries(flags), json: { type: "boolean" } },
      allowPositionals: true,
      allowNegative: true,
    });
    return {
      values: Object.fromEntries(Object.entries(values).map(([name, value]) => [name, unmarked(value)])),
      positionals: unmarked(positionals) as string[],
    };
  } catch (cause) {
    throw new UsageError(`${messageOf(cause).split(/\.\s/)[0]}.`, { cause });
  }
}

async function readStdin(): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of Bun.stdin.stream()) {
    size += chunk.length;
    if (size > MAX_MESSAGE_BYTES) {
      throw new UserError(
        `Stdin is over the limits of 256 KB an entry and ${MAX_MESSAGE_BYTES >> 20} MB a query. Send less.`,
      );
    }
    chunks.push(chunk);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
  } catch (cause) {
    throw new UserError("Stdin is not UTF-8 text. Convert it to UTF-8 first.", { cause });
  }
}
