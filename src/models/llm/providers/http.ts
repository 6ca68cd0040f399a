import type { z } from "zod";
import { readBody } from "../../../base/body.ts";
import { codeOf, messageOf } from "../../../base/errors.ts";
import { MAX_MESSAGE_BYTES } from "../../../base/limits.ts";
import { proxyOptionFor } from "../../../base/proxy.ts";
import { type Bill, billed, jsonIn, ModelFailure, type Reply, shaped, TransientFailure } from "../provider.ts";
import { failureIn, httpFailure } from "./failures.ts";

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
  const body = await send(request);
  const failure = failureIn(body);
  if (failure) throw failure;
  return shaped(schema, body);
}

/** Asks a model. The bill is read apart from the text, so that either survives a fault in the other. */
export async function generate(
  billSchema: z.ZodType<Bill>,
  textIn: (body: unknown) => string,
  request: Exchange,
): Promise<Reply> {
  const body = await send(request);
  const bill = billSchema.safeParse(body).data ?? {};
  try {
    const failure = failureIn(body);
    if (failure) throw failure;
    return { ...bill, text: textIn(body) };
  } catch (error) {
    throw error instanceof ModelFailure ? billed(error, bill) : error;
  }
}

/** The JSON of a successful response. Undefined if it holds something else. */
async function send({ url, headers, body, signal }: Exchange): Promise<unknown> {
  let isAnswered = false;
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
    isAnswered = response.ok;
    const bytes = await readBody(response, MAX_MESSAGE_BYTES);
    if (bytes.length > MAX_MESSAGE_BYTES) throw new ModelFailure("its reply is over the limit of 4 MB");
    const text = bytes.toString().trim();
    const json = jsonIn(text);
    // A reason in plain text is worth showing, but a proxy's page of HTML is not.
    if (!response.ok) throw httpFailure(response, json ?? (text.startsWith("<") ? undefined : text), url);
    return json;
  } catch (error) {
    const failure =
      error instanceof ModelFailure
        ? error
        : new TransientFailure(`the connection to ${new URL(url).host} failed (${codeOf(error) || messageOf(error)})`);
    if (isAnswered) failure.bill = {};
    throw failure;
  }
}
