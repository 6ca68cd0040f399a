import { z } from "zod";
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
