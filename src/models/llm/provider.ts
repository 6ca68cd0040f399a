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
  signal: AbortSignal;
}

/** The tokens of one call. No token is counted in two of the fields. */
export interface Usage {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

export interface Reply {
  text: string;
  /** Missing if the provider does not say. */
  usage?: Usage;
  /** The model that answered, where that is more exact than the one asked for. */
  model?: string;
  /** Why the text is not whole. Such a reply is paid for, and not used. */
  stoppedBy?: string;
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

export class ModelFailure extends UserError {}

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

/** The schema of a token count, which a provider may leave out. */
export const TOKENS = z
  .int()
  .min(0)
  .nullish()
  .transform((amount) => amount ?? 0);

export function parseReply<Schema extends z.ZodType>(schema: Schema, body: string): z.output<Schema> {
  try {
    return schema.parse(JSON.parse(body));
  } catch {
    throw new ModelFailure("its reply is not in the format of this type of provider");
  }
}
