import { z } from "zod";
import { type Provider, refusal, shaped, stopped, TOKENS, TransientFailure, type Usage } from "../provider.ts";
import { failureIn } from "./failures.ts";
import { bearer, exchange, generate } from "./http.ts";

const MODEL = z.string().optional().catch(undefined);
const CACHE = z.object({ cached_tokens: TOKENS, cache_write_tokens: TOKENS }).nullish();
/** A reasoning part may hold its words in any shape, and is not read. */
const PART = z.object({ type: z.string(), text: z.string().catch(""), refusal: z.string().nullish() });
type Part = z.output<typeof PART>;

const RESPONSE_BILL = z.object({
  model: MODEL,
  usage: z
    .object({ input_tokens: TOKENS, output_tokens: TOKENS, input_tokens_details: CACHE })
    .transform(({ input_tokens, output_tokens, input_tokens_details: cache }) =>
      openAiUsage(input_tokens, output_tokens, cache?.cached_tokens, cache?.cache_write_tokens),
    )
    .optional(),
});
const RESPONSE = z.object({
  status: z.string().nullish(),
  incomplete_details: z.object({ reason: z.string().nullish() }).nullish(),
  output: z.array(z.object({ phase: z.string().nullish(), content: z.array(PART).nullish() })),
});

const COMPLETION_BILL = z.object({
  model: MODEL,
  usage: z
    .object({
      prompt_tokens: TOKENS,
      completion_tokens: TOKENS,
      total_tokens: TOKENS,
      prompt_tokens_details: CACHE,
      cached_tokens: TOKENS,
    })
    .transform(({ prompt_tokens, completion_tokens, total_tokens, prompt_tokens_details: cache, cached_tokens }) => {
      // Some servers, such as xAI's, bill reasoning as output but count it only in the total.
      const output = Math.max(completion_tokens, total_tokens - prompt_tokens);
      return openAiUsage(prompt_tokens, output, cache?.cached_tokens || cached_tokens, cache?.cache_write_tokens);
    })
    .optional(),
});
const CHOICE = z.object({
  message: z
    .object({ content: z.union([z.string(), z.array(PART)]).nullish(), refusal: z.string().nullish() })
    .nullish(),
  finish_reason: z.string().nullish(),
  error: z.unknown().optional(),
});
const COMPLETION = z.object({ choices: z.tuple([CHOICE], CHOICE) });
/** How servers say that the model finished by itself. Any other reason may mean that a part is missing. */
const FINISHED = /^(stop|eos|eos_token|end|end_turn|stop_sequence|complete)$/i;
const BROKE_OFF = /^(error|network_error|abort)$/i;

const IDS = z.array(z.object({ id: z.string() }).transform(({ id }) => id));
/** Together sends the list bare, and Ollama sends null for an empty one. */
const MODELS = z.union([IDS, z.object({ data: IDS.nullable() }).transform(({ data }) => data ?? [])]);
const EMBEDDINGS = z.object({
  data: z.tuple([z.object({ embedding: z.array(z.number()) })]),
  usage: z.object({ prompt_tokens: TOKENS }).nullish(),
});

/** OpenAI counts cached tokens as a part of the input. */
export function openAiUsage(input: number, output: number, cacheRead = 0, cacheWrite = 0): Usage {
  return { input: Math.max(input - cacheRead - cacheWrite, 0), output, cacheRead, cacheWrite };
}

function textOf(parts: Part[]): string {
  const refused = parts.find(({ type }) => type === "refusal");
  if (refused) throw refusal(refused.refusal);
  return parts.map(({ type, text }) => (type === "text" || type === "output_text" ? text : "")).join("");
}

function responseText(body: unknown): string {
  const { status, incomplete_details, output } = shaped(RESPONSE, body);
  const messages = output.map(({ phase, content }) => (phase === "commentary" ? "" : textOf(content ?? [])));
  if (status && status !== "completed") throw stopped(incomplete_details?.reason ?? status);
  return messages.filter(Boolean).join("\n\n");
}

function completionText(body: unknown): string {
  const [{ message, finish_reason: reason, error }] = shaped(COMPLETION, body).choices;
  const failure = failureIn({ error });
  if (failure) throw failure;
  if (message?.refusal) throw refusal(message.refusal);
  if (reason && BROKE_OFF.test(reason)) throw new TransientFailure(`the server broke off its reply (${reason})`);
  if (reason && !FINISHED.test(reason)) throw stopped(reason);
  return Array.isArray(message?.content) ? textOf(message.content) : (message?.content ?? "");
}

const shared: Omit<Provider, "complete"> = {
  defaults: { url: "https://api.openai.com/v1", keyVariable: "OPENAI_API_KEY" },
  models: ({ url, key }, signal) => exchange(MODELS, { url: `${url}/models`, headers: bearer(key), signal }),
  async embed({ prompt, model, signal }, { url, key }) {
    const request = { url: `${url}/embeddings`, headers: bearer(key), body: { model, input: prompt }, signal };
    const { data, usage } = await exchange(EMBEDDINGS, request);
    return { vector: data[0].embedding, usage: usage ? { input: usage.prompt_tokens, output: 0 } : undefined };
  },
};

export const openAiResponses: Provider = {
  ...shared,
  complete: ({ system, prompt, model, effort, maxTokens, signal }, { url, key }) =>
    generate(RESPONSE_BILL, responseText, {
      url: `${url}/responses`,
      headers: bearer(key),
      signal,
      body: {
        model,
        instructions: system,
        input: prompt,
        max_output_tokens: maxTokens,
        store: false,
        reasoning: effort && { effort },
      },
    }),
};

export const openAiChat: Provider = {
  ...shared,
  complete({ system, prompt, model, effort, maxTokens, signal }, { url, key }) {
    // OpenAI's reasoning models refuse `max_tokens`, and many compatible servers know no other name.
    const limit = url === shared.defaults.url ? "max_completion_tokens" : "max_tokens";
    return generate(COMPLETION_BILL, completionText, {
      url: `${url}/chat/completions`,
      headers: bearer(key),
      signal,
      body: { model, messages: chatMessages(system, prompt), [limit]: maxTokens, reasoning_effort: effort },
    });
  },
};

export function chatMessages(system: string, prompt: string): object[] {
  return [
    { role: "system", content: system },
    { role: "user", content: prompt },
  ];
}
