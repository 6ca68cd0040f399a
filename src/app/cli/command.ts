import type { z } from "zod";
import type { Settings } from "../../base/settings.ts";

export interface Invocation {
  settings: Settings;
  json: boolean;
  /** The arguments after `--`, for a command that sets `passesThrough`. */
  rest: string[];
}

export interface Command<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  examples: string[];
  /** A key `dry_run` is the flag `--dry-run`, unless its schema names another with `.meta({ flag })`. */
  input: Input;
  /** The keys of `input` that are given by position. */
  positionals?: string[];
  passesThrough?: boolean;
  /** Resolves to the exit status; nothing means success. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a command that cannot fail needs no return statement
  run(input: z.output<Input>, invocation: Invocation): Promise<number | void>;
}

export function defineCommand<Input extends z.ZodObject>(command: Command<Input>): Command<Input> {
  return command;
}
