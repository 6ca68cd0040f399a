import { z } from "zod";
import { type Provider, shaped, stopped, TOKENS } from "../provider.ts";
import { bearer, exchange, generate } from "./http.ts";
import { chatMessages } from "./openai.ts";

const BILL = z
  .object({ prompt_eval_count: TOKENS, eval_count: TOKENS })
  .transform((counts) => ({ usage: { input: counts.prompt_eval_count, output: counts.eval_count } }));
const CHAT = z.object({
  message: z.object({ content: z.string() }),
  done: z.boolean(),
  done_reason: z.string().default("stop"),
});
const TAGS = z.object({ models: z.array(z.object({ name: z.string() })) });
const EMBED = z.object({ embeddings: z.tuple([z.array(z.number())]), prompt_eval_count: TOKENS });

/** The context window grows in steps of this many tokens, since each new size makes Ollama load the model again. */
const WINDOW_STEP = 16_384;
const BYTES_PER_TOKEN_OF_CODE = 3;

function chatText(body: unknown): string {
  const { message, done, done_reason } = shaped(CHAT, body);
  if (!done || done_reason !== "stop") throw stopped(done ? done_reason : "not done");
  return message.content;
}

export const ollama: Provider = {
  defaults: { url: "http://127.0.0.1:11434" },
  complete({ system, prompt, model, effort, maxTokens, signal }, { url, key }) {
    // Ollama silently drops what does not fit its window, which is small by default.
    const needed = Buffer.byteLength(system + prompt) / BYTES_PER_TOKEN_OF_CODE + maxTokens;
    return generate(BILL, chatText, {
      url: `${url}/api/chat`,
      headers: bearer(key),
      signal,
      body: {
        model,
        messages: chatMessages(system, prompt),
        stream: false,
        think: effort === "none" ? false : effort,
        options: { num_predict: maxTokens, num_ctx: Math.ceil(needed / WINDOW_STEP) * WINDOW_STEP },
      },
    });
  },
  async models({ url, key }, signal) {
    const { models } = await exchange(TAGS, { url: `${url}/api/tags`, headers: bearer(key), signal });
    return models.map(({ name }) => name);
  },
  async embed({ prompt, model, signal }, { url, key }) {
    const request = { url: `${url}/api/embed`, headers: bearer(key), body: { model, input: prompt }, signal };
    const { embeddings, prompt_eval_count } = await exchange(EMBED, request);
    return { vector: embeddings[0], usage: { input: prompt_eval_count, output: 0 } };
  },
};
