import { z } from "zod";
import { UsageError } from "../../base/errors.ts";
import { isRecord } from "../../base/records.ts";
import { quoted } from "../../base/text.ts";
import { parseInput } from "../../operations/service.ts";
import { leakIn, placeholderIn } from "./leaks.ts";
import { choiceOf, coerce, meansNothing, type Property, parsedJson } from "./values.ts";

/** Names under which models and proxies nest the whole of a call's arguments. */
const WRAPPER = /^(?:arguments|args|parameters|params|input|kwargs|properties|_raw)$/;
/** Parameters in which "null" or "none" may be meant as a word, and so never stands for leaving them out. */
const FREE_TEXT = ["text", "query", "task", "target", "subject", "object", "command"];
const NAMED_UNKNOWNS = 5;

export interface ToolInput {
  name: string;
  schema: z.ZodObject;
  /** Whether the call saves text. Only then are placeholders refused: "[object Object]" is a valid search. */
  stores(input: Record<string, unknown>): boolean;
}

/** Repairs arguments whose meaning is unambiguous. Any other error tells the model how to correct its call. */
export function readArguments(given: Record<string, unknown>, tool: ToolInput): Record<string, unknown> {
  const { properties, required = [] } = z.toJSONSchema(tool.schema, { io: "input" });
  const parameters = properties as Record<string, Property>;
  const names = Object.keys(parameters);
  try {
    const values = Object.entries(byParameter(unwrapped(given), names)).flatMap(([name, value]) => {
      const isOmitted = FREE_TEXT.includes(name) ? value === "" : meansNothing(value);
      if (isOmitted && !required.includes(name)) return [];
      return [[name, coerce(name, value, parameters[name] as Property)] as const];
    });
    const input = Object.fromEntries(values);
    const check = { tool: tool.name, parameters: names, stores: tool.stores(input) };
    for (const [name, value] of values) {
      for (const each of [value].flat()) if (typeof each === "string") refuseMalformedText(name, each, check);
    }
    return parseInput(tool.schema, input);
  } catch (cause) {
    if (!(cause instanceof UsageError)) throw cause;
    const list = names.map((name) => describe(name, parameters[name] as Property, required.includes(name)));
    throw new UsageError(`${cause.message} Nothing was done. Call ${tool.name} again; it takes ${list.join(", ")}.`, {
      cause,
    });
  }
}

function unwrapped(given: Record<string, unknown>): Record<string, unknown> {
  const [only, ...others] = Object.entries(given);
  if (!only || others.length > 0 || !WRAPPER.test(only[0])) return given;
  const inner = typeof only[1] === "string" ? parsedJson(only[1]) : only[1];
  if (isRecord(inner)) return inner;
  throw new UsageError("The arguments must be a JSON object, with each parameter under its own name.");
}

/** Maps near misses such as `allProjects` and `tag` to `all_projects` and `tags`. An unknown name is refused. */
function byParameter(given: Record<string, unknown>, names: string[]): Record<string, unknown> {
  const known: Record<string, unknown> = {};
  const unknown: string[] = [];
  for (const [key, value] of Object.entries(given)) {
    if (value === null) continue;
    const name = choiceOf(key, names);
    if (!name) unknown.push(quoted(key, 40));
    else if (name in known && !Bun.deepEquals(known[name], value)) throw new UsageError(`${name} is given twice.`);
    else known[name] = value;
  }
  if (unknown.length === 0) return known;
  throw new UsageError(`There is no parameter called ${unknown.slice(0, NAMED_UNKNOWNS).join(" or ")}.`);
}

function refuseMalformedText(
  name: string,
  text: string,
  { stores, ...call }: { tool: string; parameters: string[]; stores: boolean },
): void {
  const fault = leakIn(text, call) ?? (stores ? placeholderIn(text) : undefined);
  if (!fault) return;
  throw new UsageError(
    `${name} ${fault}. Give each argument as a parameter of its own. If you do mean those characters, put them in backticks.`,
  );
}

function describe(name: string, { type }: Property, isRequired: boolean): string {
  const remarks = [type === "string" ? "" : type === "array" ? "list" : type, isRequired && "required"].filter(Boolean);
  return remarks.length > 0 ? `${name} (${remarks.join(", ")})` : name;
}
