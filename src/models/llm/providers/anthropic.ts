import { z } from "zod";
import { type Connection, type Provider, refusal, shaped, stopped, TOKENS, type Usage } from "../provider.ts";
import { exchange, generate } from "./http.ts";

export const ANTHROPIC_USAGE = z
  .object({
    input_tokens: TOKENS,
    output_tokens: TOKENS,
    cache_read_input_tokens: TOKENS,
    cache_creation_input_tokens: TOKENS,
    cache_creation: z.object({ ephemeral_1h_input_tokens: TOKENS }).nullish(),
  })
  .transform(
    (usage): Usage => ({
      input: usage.input_tokens,
      output: usage.output_tokens,
      cacheRead: usage.cache_read_input_tokens,
      cacheWrite: usage.cache_creation_input_tokens,
      cacheWriteHour: Math.min(usage.cache_creation?.ephemeral_1h_input_tokens ?? 0, usage.cache_creation_input_tokens),
    }),
  );

const BILL = z.object({ model: z.string().optional(), usage: ANTHROPIC_USAGE.optional() });
const MESSAGE = z.object({
  content: z.array(z.object({ type: z.string(), text: z.string().nullish() })),
  stop_reason: z.string().nullish(),
  stop_details: z.object({ explanation: z.string().nullish(), category: z.string().nullish() }).nullish(),
});
const MODELS = z.object({ data: z.array(z.object({ id: z.string() })) });

function headersFor({ key }: Connection): Record<string, string> {
  return { "anthropic-version": "2023-06-01", ...(key && { "x-api-key": key }) };
}

export function isFinished(reason: string): boolean {
  return reason === "end_turn" || reason === "stop_sequence";
}

function messageText(body: unknown): string {
  const { content, stop_reason, stop_details } = shaped(MESSAGE, body);
  if (stop_reason === "refusal") throw refusal(stop_details?.explanation ?? stop_details?.category);
  if (stop_reason && !isFinished(stop_reason)) throw stopped(stop_reason);
  return content.map((block) => (block.type === "text" ? block.text : "")).join("");
}

export const anthropic: Provider = {
  defaults: { url: "https://api.anthropic.com/v1", keyVariable: "ANTHROPIC_API_KEY" },
  complete({ system, prompt, model, effort, maxTokens, signal }, connection) {
    return generate(BILL, messageText, {
      url: `${connection.url}/messages`,
      headers: headersFor(connection),
      signal,
      body: {
        model,
        system,
        max_tokens: maxTokens,
        messages: [{ role: "user", content: prompt }],
        output_config: effort && { effort },
      },
    });
  },
  async models(connection, signal) {
    const request = { url: `${connection.url}/models?limit=1000`, headers: headersFor(connection), signal };
    return (await exchange(MODELS, request)).data.map(({ id }) => id);
  },
};
