import { z } from "zod";
import { type Provider, TOKENS, type Usage } from "../provider.ts";
import { bearer, exchange } from "./http.ts";

const CACHED = z.object({ cached_tokens: TOKENS }).nullish();

const RESPONSE = z.object({
  model: z.string().optional(),
  status: z.string(),
  incomplete_details: z.object({ reason: z.string().optional() }).nullish(),
  error: z.object({ message: z.string() }).nullish(),
  output: z.array(
    z.object({ content: z.array(z.object({ type: z.string(), text: z.string().optional() })).nullish() }),
  ),
  usage: z.object({ input_tokens: TOKENS, output_tokens: TOKENS, input_tokens_details: CACHED }).nullish(),
});
const CHOICE = z.object({ message: z.object({ content: z.string().nullish() }), finish_reason: z.string().nullish() });
const COMPLETION = z.object({
  model: z.string().optional(),
  choices: z.tuple([CHOICE], CHOICE),
  usage: z.object({ prompt_tokens: TOKENS, completion_tokens: TOKENS, prompt_tokens_details: CACHED }).nullish(),
});
const MODELS = z.object({ data: z.array(z.object({ id: z.string() })) });
const EMBEDDINGS = z.object({
  data: z.tuple([z.object({ embedding: z.array(z.number()) })]),
  usage: z.object({ prompt_tokens: TOKENS }).nullish(),
});

/** OpenAI counts cached tokens as a part of the input. */
export function openAiUsage(input: number, output: number, cacheRead = 0, cacheWrite = 0): Usage {
  return { input: Math.max(input - cacheRead - cacheWrite, 0), output, cacheRead, cacheWrite };
}

const shared: Omit<Provider, "complete"> = {
  defaults: { url: "https://api.openai.com/v1", keyVariable: "OPENAI_API_KEY" },
  async models({ url, key }, signal) {
    return (await exchange(MODELS, { url: `${url}/models`, headers: bearer(key), signal })).data.map(({ id }) => id);
  },
  async embed({ prompt, model, signal }, { url, key }) {
    const request = { url: `${url}/embeddings`, headers: bearer(key), body: { model, input: prompt }, signal };
    const { data, usage } = await exchange(EMBEDDINGS, request);
    return { vector: data[0].embedding, usage: usage ? { input: usage.prompt_tokens, output: 0 } : undefined };
  },
};

export const openAiResponses: Provider = {
  ...shared,
  async complete({ system, prompt, model, effort, maxTokens, signal }, { url, key }) {
    const { status, output, usage, ...reply } = await exchange(RESPONSE, {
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
    });
    const parts = output.flatMap(({ content }) => content ?? []).filter(({ type }) => type === "output_text");
    const cached = usage?.input_tokens_details?.cached_tokens;
    return {
      text: parts.map(({ text }) => text).join(""),
      model: reply.model,
      usage: usage ? openAiUsage(usage.input_tokens, usage.output_tokens, cached) : undefined,
      stoppedBy:
        status === "completed" ? undefined : (reply.incomplete_details?.reason ?? reply.error?.message ?? status),
    };
  },
};

export const openAiChat: Provider = {
  ...shared,
  async complete({ system, prompt, model, effort, maxTokens, signal }, { url, key }) {
    // OpenAI's reasoning models refuse `max_tokens`, and many compatible servers know no other name.
    const limit = url === shared.defaults.url ? "max_completion_tokens" : "max_tokens";
    const { choices, usage, ...reply } = await exchange(COMPLETION, {
      url: `${url}/chat/completions`,
      headers: bearer(key),
      signal,
      body: { model, messages: chatMessages(system, prompt), [limit]: maxTokens, reasoning_effort: effort },
    });
    const [{ message, finish_reason }] = choices;
    const cached = usage?.prompt_tokens_details?.cached_tokens;
    return {
      text: message.content ?? "",
      model: reply.model,
      usage: usage ? openAiUsage(usage.prompt_tokens, usage.completion_tokens, cached) : undefined,
      stoppedBy: finish_reason && finish_reason !== "stop" ? finish_reason : undefined,
    };
  },
};

export function chatMessages(system: string, prompt: string): object[] {
  return [
    { role: "system", content: system },
    { role: "user", content: prompt },
  ];
}
