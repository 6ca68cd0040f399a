import { z } from "zod";
import { type Connection, type Provider, TOKENS, type Usage } from "../provider.ts";
import { exchange } from "./http.ts";

export const ANTHROPIC_USAGE = z
  .object({
    input_tokens: TOKENS,
    output_tokens: TOKENS,
    cache_read_input_tokens: TOKENS,
    cache_creation_input_tokens: TOKENS,
  })
  .transform(
    (usage): Usage => ({
      input: usage.input_tokens,
      output: usage.output_tokens,
      cacheRead: usage.cache_read_input_tokens,
      cacheWrite: usage.cache_creation_input_tokens,
    }),
  );

const MESSAGE = z.object({
  model: z.string().optional(),
  content: z.array(z.object({ type: z.string(), text: z.string().optional() })),
  stop_reason: z.string(),
  usage: ANTHROPIC_USAGE.optional(),
});
const MODELS = z.object({ data: z.array(z.object({ id: z.string() })) });

function headersFor({ key }: Connection): Record<string, string> {
  return { "anthropic-version": "2023-06-01", ...(key && { "x-api-key": key }) };
}

export const anthropic: Provider = {
  defaults: { url: "https://api.anthropic.com/v1", keyVariable: "ANTHROPIC_API_KEY" },
  async complete({ system, prompt, model, effort, maxTokens, signal }, connection) {
    const { content, stop_reason, ...reply } = await exchange(MESSAGE, {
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
    const text = content.map((block) => (block.type === "text" ? block.text : "")).join("");
    return { ...reply, text, stoppedBy: stop_reason === "end_turn" ? undefined : stop_reason };
  },
  async models(connection, signal) {
    const request = { url: `${connection.url}/models?limit=1000`, headers: headersFor(connection), signal };
    return (await exchange(MODELS, request)).data.map(({ id }) => id);
  },
};
