import { z } from "zod";
import { type Provider, TOKENS } from "../provider.ts";
import { bearer, exchange } from "./http.ts";
import { chatMessages } from "./openai.ts";

const CHAT = z.object({
  message: z.object({ content: z.string() }),
  done: z.literal(true),
  done_reason: z.string().default("stop"),
  prompt_eval_count: TOKENS,
  eval_count: TOKENS,
});
const TAGS = z.object({ models: z.array(z.object({ name: z.string() })) });
const EMBED = z.object({ embeddings: z.tuple([z.array(z.number())]), prompt_eval_count: TOKENS });

/** The context window grows in steps of this many tokens, since each new size makes Ollama load the model again. */
const WINDOW_STEP = 16_384;
const BYTES_PER_TOKEN_OF_CODE = 3;

export const ollama: Provider = {
  defaults: { url: "http://127.0.0.1:11434" },
  async complete({ system, prompt, model, effort, maxTokens, signal }, { url, key }) {
    // Ollama silently drops what does not fit its window, which is small by default.
    const needed = Buffer.byteLength(system + prompt) / BYTES_PER_TOKEN_OF_CODE + maxTokens;
    const reply = await exchange(CHAT, {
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
    return {
      text: reply.message.content,
      usage: { input: reply.prompt_eval_count, output: reply.eval_count },
      stoppedBy: reply.done_reason === "stop" ? undefined : reply.done_reason,
    };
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
