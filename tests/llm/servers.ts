// Loopback servers that answer as each HTTP provider documents.
import { type Sandbox, sandbox } from "../support/sandbox.ts";

export const KEY = "test-0123456789-key";

const openAiError = (message: string) => ({ error: { message, type: "server_error", param: null, code: null } });
const openAi = {
  base: "/v1",
  keyOf: (headers: Headers) => headers.get("authorization")?.replace("Bearer ", ""),
  models: ["/v1/models", { object: "list", data: [{ id: "small" }, { id: "large" }] }],
  error: openAiError,
};

/** Every reply costs 100 tokens in and 20 out. Where the provider has a cache, 30 of the 100 come from it. */
export const DIALECTS = {
  anthropic: {
    base: "/v1",
    path: "/v1/messages",
    models: openAi.models,
    keyOf: (headers: Headers) => headers.get("anthropic-version") && headers.get("x-api-key"),
    read: (body) => [body.system, body.messages[0].content, body.output_config?.effort, body.max_tokens],
    error: (message: string) => ({ type: "error", error: { type: "api_error", message } }),
    reply: (text: string, isCut: boolean) => ({
      id: "msg_1",
      type: "message",
      role: "assistant",
      model: "small",
      content: [
        { type: "thinking", thinking: "Hm.", signature: "x" },
        { type: "text", text },
      ],
      stop_reason: isCut ? "max_tokens" : "end_turn",
      usage: { input_tokens: 70, output_tokens: 20, cache_read_input_tokens: 30, cache_creation_input_tokens: null },
    }),
  },
  openai: {
    ...openAi,
    path: "/v1/responses",
    read: (body) => [body.instructions, body.input, body.reasoning?.effort, body.max_output_tokens],
    reply: (text: string, isCut: boolean) => ({
      id: "resp_1",
      object: "response",
      model: "small",
      error: null,
      status: isCut ? "incomplete" : "completed",
      incomplete_details: isCut ? { reason: "max_output_tokens" } : null,
      output: [
        { type: "reasoning", summary: [], content: [{ type: "reasoning_text", text: "Hm." }] },
        { type: "message", role: "assistant", content: [{ type: "output_text", text, annotations: [] }] },
      ],
      usage: { input_tokens: 100, output_tokens: 20, input_tokens_details: { cached_tokens: 30 } },
    }),
  },
  "openai-chat": {
    ...openAi,
    path: "/v1/chat/completions",
    read: (body) => [body.messages[0].content, body.messages[1].content, body.reasoning_effort, body.max_tokens],
    reply: (content: string, isCut: boolean) => ({
      id: "chatcmpl-1",
      object: "chat.completion",
      model: "small",
      choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: isCut ? "length" : "stop" }],
      usage: { prompt_tokens: 100, completion_tokens: 20, prompt_tokens_details: { cached_tokens: 30 } },
    }),
  },
  ollama: {
    base: "",
    path: "/api/chat",
    keyOf: openAi.keyOf,
    models: ["/api/tags", { models: [{ name: "small" }, { name: "large" }] }],
    read: (body) => [body.messages[0].content, body.messages[1].content, body.think, body.options.num_predict],
    error: (error: string) => ({ error }),
    reply: (content: string, isCut: boolean) => ({
      model: "small",
      message: { role: "assistant", content, thinking: "Hm." },
      done: true,
      done_reason: isCut ? "length" : "stop",
      prompt_eval_count: 100,
      eval_count: 20,
    }),
  },
};

export type Heard = { system: string; prompt: string; model: string; effort?: string; maxTokens: number; at: number };
/** Words, JSON as the model's words, or a whole response. */
type Play = string | object | Response;

/** Words that mean the same share a dimension. */
const TOPICS = [
  /car|automobile/,
  /dog|puppy/,
  /upload|attachment/,
  /change|pull request/,
  /slow|seconds/,
  /card|payment/,
];

export function fakeProvider(type: keyof typeof DIALECTS = "openai-chat") {
  const dialect = DIALECTS[type];
  const fake = {
    heard: [] as Heard[],
    embedded: [] as string[],
    /** Played first, one for each request. */
    script: [] as Play[],
    otherwise: ((): Play => "OK") as (heard: Heard) => Play | Promise<Play>,
    failure: (status: number, message: string, headers = {}) =>
      Response.json(dialect.error(message), { status, headers }),
    cutOff: (text: string) => Response.json(dialect.reply(text, true)),
  };
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(request) {
      const { pathname } = new URL(request.url);
      const key = dialect.keyOf(request.headers);
      if (key !== KEY) return fake.failure(401, `Incorrect API key provided: ${key}`);
      if (pathname === dialect.models[0]) return Response.json(dialect.models[1]);
      const body = await request.json();
      if (pathname === "/v1/embeddings" || pathname === "/api/embed") {
        fake.embedded.push(body.input);
        const embedding = [...TOPICS.map((topic) => Number(topic.test(body.input))), 0.1];
        return Response.json(
          type === "ollama"
            ? { embeddings: [embedding], prompt_eval_count: 5 }
            : { data: [{ embedding }], usage: { prompt_tokens: 5 } },
        );
      }
      if (pathname !== dialect.path || body.stream || (type === "ollama" && body.stream !== false))
        return fake.failure(404, "No.");
      const [system, prompt, effort, maxTokens] = dialect.read(body);
      const heard = { system, prompt, effort, maxTokens, model: body.model, at: Date.now() };
      fake.heard.push(heard);
      const play = fake.script.shift() ?? (await fake.otherwise(heard));
      if (play instanceof Response) return play;
      return Response.json(dialect.reply(typeof play === "string" ? play : JSON.stringify(play), false));
    },
  });
  return Object.assign(fake, {
    type,
    url: `${server.url.origin}${dialect.base}`,
    [Symbol.dispose]: () => void server.stop(true),
  });
}

export type Fake = ReturnType<typeof fakeProvider>;

/** A user whose every role goes to `fake`. */
export async function userOf(fake: Fake, uses = "none", box?: Sandbox) {
  const user = box ?? (await sandbox());
  const config = `llm = "fake:small"\nllm_uses = "${uses}"\n\n[providers.fake]\ntype = "${fake.type}"\nurl = "${fake.url}"\n`;
  await Bun.write(`${user.home}/config.toml`, config);
  await user.json(["llm", "key", "fake"], { stdin: `${KEY}\n` });
  return user;
}

export async function remember(user: Sandbox, text: string, ...flags: string[]): Promise<string> {
  return (await user.json(["remember", text, ...flags])).id.slice(0, 8);
}
