import { z } from "zod";
import { UserError } from "../../base/errors.ts";

/** One `[providers.NAME]` table of config.toml, with its type's defaults filled in. */
export interface Connection {
  name: string;
  url: string;
  /** The program and its first arguments. */
  command: string[];
  key?: string;
}

export interface Request {
  system: string;
  prompt: string;
  /** Empty for the provider's own default. */
  model: string;
  effort?: string;
  maxTokens: number;
  /** For a client that retries by itself. */
  retries: number;
  signal: AbortSignal;
}

/** The tokens of one call. No token is counted in two of the first four fields. */
export interface Usage {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** The part of `cacheWrite` that is kept for an hour, at a higher price. */
  cacheWriteHour?: number;
}

export function totalOf({ input, output, cacheRead = 0, cacheWrite = 0 }: Usage): number {
  return input + output + cacheRead + cacheWrite;
}

/** What a call is charged for. */
export interface Bill {
  /** Missing if the provider does not say. */
  usage?: Usage;
  /** The model that answered, where that is more exact than the one asked for. */
  model?: string;
}

export interface Reply extends Bill {
  text: string;
}

export interface Provider {
  defaults: { url?: string; command?: string[]; keyVariable?: string };
  complete(request: Request, connection: Connection): Promise<Reply>;
  models(connection: Connection, signal: AbortSignal): Promise<string[]>;
  embed?(request: Pick<Request, "prompt" | "model" | "signal">, connection: Connection): Promise<Embedding>;
}

export interface Embedding {
  vector: number[];
  usage?: Usage;
}

export class ModelFailure extends UserError {
  /** Set if the model ran, so that the call is paid for although it failed. */
  bill?: Bill;
}

/** The provider works, but this one reply is of no use. */
export class UnusableReply extends ModelFailure {}

/** A failure after which another try may succeed. */
export class TransientFailure extends ModelFailure {
  constructor(
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** Marks a failure as paid for, if it states tokens or shows that the model ran. */
export function billed(failure: ModelFailure, bill: Bill): ModelFailure {
  if ((bill.usage && totalOf(bill.usage) > 0) || failure instanceof UnusableReply) failure.bill = bill;
  return failure;
}

export function refusal(words: string | null | undefined): UnusableReply {
  return new UnusableReply(`it refused to answer${words ? `: ${words}` : ""}`);
}

/** The failure for a reply that ended for `reason`, in the provider's words, and not because it was whole. */
export function stopped(reason: string, limit = "llm_reply_tokens"): UnusableReply {
  if (/^content_filter/.test(reason)) return refusal(`a filter stopped the reply (${reason})`);
  const advice = /^(length|max_tokens|max_output_tokens)$/i.test(reason) ? `. Raise ${limit}` : "";
  return new UnusableReply(`it stopped before the end (${reason})${advice}`);
}

/** The schema of a token count, which a provider may leave out. */
export const TOKENS = z
  .int()
  .min(0)
  .nullish()
  .transform((amount) => amount ?? 0);

export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function shaped<Schema extends z.ZodType>(schema: Schema, reply: unknown): z.output<Schema> {
  const { success, data } = schema.safeParse(reply);
  if (success) return data;
  throw new ModelFailure("its reply is not in the format of this type of provider");
}
