import type { z } from "zod";
import type { Settings } from "../base/settings.ts";
import type { Served } from "../knowledge/sessions/metrics/call-log.ts";
import type { Store } from "../store/db/store.ts";
import type { Workspace } from "../store/projects/workspace.ts";

/** What an interface (CLI, MCP server or dashboard) knows about its caller. */
export interface Caller {
  cwd: string;
  /** Set if `cwd` stands for no project: why, and what to do. Nothing is then saved under it. */
  noProject?: string;
  /** Recorded as the author of each write: an MCP client's name, `cli` or `dashboard`. */
  author: string;
  /** Whether the user agrees to something destructive. Only a terminal can ask. */
  confirm(question: string): Promise<boolean>;
  progress(message: string): void;
  /** Aborted once the caller no longer wants the answer. */
  signal?: AbortSignal;
}

export interface Context extends Caller {
  store: Store;
  settings: Settings;
  workspace: Workspace;
}

/** How to render a result: briefly for an agent, or for a person, with colour on a terminal. */
export interface Style {
  forAgent: boolean;
  paint(role: "id" | "quiet" | "strong" | "warning", text: string): string;
}

/** What a client is told of a tool's effects, from which it may decide whether to ask the user first. */
export interface Annotations {
  readOnlyHint: boolean;
  destructiveHint: boolean;
  idempotentHint: boolean;
  openWorldHint: boolean;
}

export const ONLY_READS: Annotations = {
  readOnlyHint: true,
  destructiveHint: false,
  idempotentHint: true,
  openWorldHint: false,
};
/** Its job is to add, and repeating a call changes nothing more. */
export const WRITES: Annotations = { ...ONLY_READS, readOnlyHint: false };
/** Its job is to change or take away. MCP calls that destructive, even where it can be undone. */
export const REWRITES: Annotations = { ...WRITES, destructiveHint: true };
/** Repeating a call has a further effect. */
export const WRITES_EACH_TIME: Annotations = { ...WRITES, idempotentHint: false };

/**
 * `read` gives out stored text only through `viewOf`, which withholds it in restricted mode.
 * `reveal` is pointless without that text, and is refused there.
 */
export type Access = "read" | "reveal" | "write";

export interface Tool<Field extends string = string> {
  /** Shorter than the operation's description, since it takes up context in every conversation. */
  description: string;
  /** The inputs that an agent may give, each with a hint or an empty string. */
  fields: Partial<Record<Field, string>>;
  /** Inputs that are accepted too, but would cost every conversation more context than they are worth. */
  unlisted?: Field[];
  annotations: Annotations;
  /** Listed only under `serve --tools SET`. */
  set?: "maintenance" | "collab";
}

/** `collab start` is the tool `collab_start`. */
export function toolName(operationName: string): string {
  return operationName.replace(" ", "_");
}

/** One definition yields the CLI command, the MCP tool and the page in the reference. */
export interface Operation<Input extends z.ZodObject = z.ZodObject, Result = unknown> {
  /** Two words make a subcommand. */
  name: string;
  description: string;
  examples: string[];
  /** The least that a call needs. */
  access: Access;
  /** What this call needs, if that depends on its input. */
  accessFor?(input: Partial<z.output<Input>>): Access;
  input: Input;
  positionals?: (keyof Input["shape"] & string)[];
  tool?: Tool<keyof Input["shape"] & string>;
  /** The result is what `--json` prints. */
  run(input: z.output<Input>, context: Context): Result | Promise<Result>;
  render(result: Result, style: Style): string;
  /** Warnings and hints that accompany the result. The CLI prints them on stderr. */
  notices?(result: Result): string[];
  /** The entries and the code map that a tool's answer holds, for `report`. */
  served?(result: Result): Served;
  /** Whether a result that is still worth printing should make the CLI exit 1. */
  failed?(result: Result): boolean;
  /** On a terminal the CLI becomes this program, in place of printing the result. */
  startsProgram?(result: Result, input: z.output<Input>): ProgramToStart | undefined;
}

export interface ProgramToStart {
  folder: string;
  /** A name to look for on PATH, and its arguments. */
  command: string[];
}

/** An operation's input and result types, for the dashboard's page. `signature` does not exist at run time. */
export interface Signature<Input, Result> {
  signature?: { input: Input; result: Result };
}

/**
 * Type-checks a definition against its own input and result, then erases those types so that all operations fit one
 * list.
 */
export function defineOperation<Input extends z.ZodObject, Result>(
  operation: Operation<Input, Result>,
): Operation & Signature<z.input<Input>, Result> {
  return operation as unknown as Operation;
}
