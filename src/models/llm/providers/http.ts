import { z } from "zod";
import { readBody } from "../../../base/body.ts";
import { codeOf, messageOf } from "../../../base/errors.ts";
import { MAX_MESSAGE_BYTES } from "../../../base/limits.ts";
import { proxyOptionFor } from "../../../base/proxy.ts";
import { ModelFailure, parseReply, TransientFailure } from "../provider.ts";

/** The vendors nest their reason under `error`. Compatible servers also use `message` or `detail`. */
const REASON = z.union([
  z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error.message),
  z.object({ error: z.string() }).transform(({ error }) => error),
  z.object({ message: z.string() }).transform(({ message }) => message),
  z.object({ detail: z.string() }).transform(({ detail }) => detail),
]);

interface Exchange {
  url: string;
  headers: Record<string, string>;
  /** With a body the request is a POST, and otherwise a GET. */
  body?: object;
  signal: AbortSignal;
}

export function bearer(key: string | undefined): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {};
}

export async function exchange<Schema extends z.ZodType>(schema: Schema, request: Exchange): Promise<z.output<Schema>> {
  const [{ ok, status, headers }, text] = await send(request);
  if (ok) return parseReply(schema, text);
  const message = `HTTP ${status}${reasonIn(text)}`;
  if (status === 404 || status === 405) {
    const advice = "Check the model's name, and that the provider's url ends in /v1, or for Ollama has no path";
    throw new ModelFailure(`${message.replace(/\.$/, "")}, at ${request.url}. ${advice}`);
  }
  const isTransient = status === 408 || status === 429 || status >= 500;
  throw isTransient ? new TransientFailure(message, delayIn(headers.get("retry-after"))) : new ModelFailure(message);
}

async function send({ url, headers, body, signal }: Exchange): Promise<[Response, string]> {
  try {
    const response = await fetch(url, {
      ...(body && { method: "POST", body: JSON.stringify(body) }),
      headers: { "content-type": "application/json", ...headers },
      // A redirect would take the key and the notes to an address that the user never named.
      redirect: "manual",
      timeout: false,
      ...proxyOptionFor(url),
      signal,
    });
    const bytes = await readBody(response, MAX_MESSAGE_BYTES);
    if (bytes.length > MAX_MESSAGE_BYTES) throw new ModelFailure("its reply is over the limit of 4 MB");
    return [response, bytes.toString()];
  } catch (error) {
    if (error instanceof ModelFailure) throw error;
    throw new TransientFailure(`the connection to ${new URL(url).host} failed (${codeOf(error) || messageOf(error)})`);
  }
}

function reasonIn(body: string): string {
  try {
    return `: ${parseReply(REASON, body)}`;
  } catch {
    return "";
  }
}

/** `Retry-After` holds seconds or a date. */
function delayIn(header: string | null): number | undefined {
  if (!header) return undefined;
  const ms = Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * 1000;
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
}
