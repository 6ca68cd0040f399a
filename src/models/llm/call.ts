// What every call to a provider goes through: the daily cap, the time limit, retries, and counting its tokens.
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../../base/errors.ts";
import { redactSecrets } from "../../base/redact/secrets.ts";
import { clip, oneLine } from "../../base/text.ts";
import { connect } from "./connections.ts";
import { type Payer, recordUsage, reserve, tokensIn } from "./meter.ts";
import {
  type Connection,
  ModelFailure,
  type Provider,
  type Reply,
  TransientFailure,
  totalOf,
  UnusableReply,
} from "./provider.ts";
import { NESTED_VARIABLE } from "./providers/program.ts";
import { type Route, routeName } from "./routes.ts";

const FIRST_BACKOFF_MS = 500;
const MESSAGE_CHARS = 400;

type Send<Result> = (provider: Provider, connection: Connection, signal: AbortSignal) => Promise<Result>;

/** The time limit covers every try and the waits between them. */
async function sendWithRetries<Result>(
  route: Route,
  { settings, signal: cancelled }: Pick<Payer, "settings" | "signal">,
  send: Send<Result>,
  seconds: number = settings.llm_timeout_seconds,
): Promise<Result> {
  const deadline = Date.now() + seconds * 1000;
  const timeout = AbortSignal.timeout(seconds * 1000);
  const signal = AbortSignal.any(cancelled ? [timeout, cancelled] : [timeout]);
  let key: string | undefined;
  try {
    if (process.env[NESTED_VARIABLE]) throw new ModelFailure("a provider that Moorline started cannot ask a model");
    const { provider, connection } = connect(settings.home, route.provider);
    key = connection.key;
    for (let retries = 0; ; retries++) {
      try {
        return await send(provider, connection, signal);
      } catch (error) {
        if (!(error instanceof TransientFailure) || retries >= settings.llm_retries) throw error;
        const waitMs = error.retryAfterMs ?? FIRST_BACKOFF_MS * 2 ** retries * (1 + Math.random() / 2);
        if (Date.now() + waitMs > deadline) {
          const cause = error.message.replace(/\.$/, "");
          throw new ModelFailure(`${cause}, and the next try would be ${Math.ceil(waitMs / 1000)} s away`);
        }
        await sleep(waitMs, undefined, { signal });
      }
    }
  } catch (error) {
    cancelled?.throwIfAborted();
    if (timeout.aborted) throw new ModelFailure(`${routeName(route)} failed: no reply within ${seconds} s.`);
    if (!(error instanceof UserError)) throw error;
    // A server may quote the key that it refuses.
    const message = redactSecrets(key ? error.message.replaceAll(key, "[key]") : error.message).text;
    const Failure = error instanceof UnusableReply ? UnusableReply : ModelFailure;
    throw new Failure(`${routeName(route)} failed: ${clip(oneLine(message), MESSAGE_CHARS).replace(/\.$/, "")}.`);
  }
}

interface Call {
  role: string;
  route: Route;
  /** All the text that is sent, from which the tokens are estimated. */
  text: string;
  seconds?: number;
}

/** Makes a call that uses tokens, within the daily cap, and records them. */
export async function paidCall<Result extends Partial<Reply>>(
  { role, route, text, seconds }: Call,
  payer: Payer,
  send: Send<Result>,
): Promise<Result> {
  const input = tokensIn(text);
  const metered: Send<Result> = async (provider, connection, signal) => {
    const correctCount = reserve(payer, input);
    const charge = ({ usage: stated, model, text = "" }: Partial<Reply>): void => {
      const usage = stated && totalOf(stated) > 0 ? stated : { input, output: tokensIn(text) };
      correctCount(totalOf(usage));
      recordUsage(payer, role, model || route.model || route.provider, usage);
    };
    const reply = await send(provider, connection, signal).catch((error: unknown) => {
      if (error instanceof ModelFailure && error.bill) charge(error.bill);
      // A call that we gave up on may still be billed.
      else if (!signal.aborted) correctCount(0);
      throw error;
    });
    charge(reply);
    return reply;
  };
  return sendWithRetries(route, payer, metered, seconds);
}

export function listModels(provider: string, payer: Pick<Payer, "settings">): Promise<string[]> {
  return sendWithRetries({ provider, model: "" }, payer, ({ models }, connection, signal) =>
    models(connection, signal),
  );
}
