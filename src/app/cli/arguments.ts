import { UserError } from "../../base/errors.ts";
import { MAX_MESSAGE_BYTES } from "../../base/limits.ts";
import { parseInput } from "../../operations/service.ts";
import type { Command } from "./command.ts";
import { parametersOf } from "./parameters.ts";
import { splitArguments } from "./split-arguments.ts";

export async function parseArguments(
  command: Command,
  args: string[],
): Promise<{ input: Record<string, unknown>; json: boolean; rest: string[] }> {
  const parameters = parametersOf(command);
  const end = command.passesThrough && args.includes("--") ? args.indexOf("--") : args.length;
  const slots = command.positionals ?? [];
  const { values, positionals } = splitArguments(
    parameters.filter(({ isPositional }) => !isPositional),
    slots.flatMap((slot) => parameters.filter(({ key }) => key === slot)),
    args.slice(0, end),
  );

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
