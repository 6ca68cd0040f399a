// A scripted language model that speaks enough of Anthropic's, OpenAI's and Google's APIs for the real clients.

export const MOCK_PORT = 8787;
export const MOCK_URL = `http://127.0.0.1:${MOCK_PORT}`;

/**
 * One reply: words, or a tool call. Codex's `exec` tool takes its input as a string of JavaScript.
 * In an input, `«PATTERN»` stands for the group of that pattern's last match in what the model was sent.
 */
export type Turn = { say: string } | { tool: string; input: object | string } | RawTurn;

/** For Claude Code and Codex: the exact events of a reply, or an HTTP error. */
type RawTurn = { events: { type: string }[] } | { status: number; error: object };

/** Instead of this reply, the client is killed. */
export const CRASH = { say: "(crash)" };

const DEFAULT_TURN = { say: "Done." };

/** Plays the turns in order, one for each request. `requests` fills with the raw bodies that the model was sent. */
export function startMockModel(turns: Turn[], crash = () => {}) {
  const requests: string[] = [];
  const nextTurn = (body: string) => {
    const turn = quoting(turns[requests.push(body) - 1] ?? DEFAULT_TURN, body);
    if (Bun.deepEquals(turn, CRASH)) crash();
    return turn;
  };
  const answer = (events: (turn: Turn) => { type: string }[]) => async (request: Request) => {
    const turn = nextTurn(await request.text());
    if ("status" in turn) return Response.json({ error: turn.error }, { status: turn.status });
    const sent = "events" in turn ? turn.events : events(turn);
    return streamOf(sent.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}`));
  };
  // These APIs' clients also ask for titles and summaries. Such a request offers no tools, and takes no turn.
  const answerChat =
    (reply: (turn: Turn, isStream: boolean) => object, ending: string[]) => async (request: Request) => {
      const body = await request.text();
      const { tools, stream = request.url.includes(":stream") } = JSON.parse(body);
      const message = reply(tools?.length ? nextTurn(body) : DEFAULT_TURN, stream);
      return stream ? streamOf([`data: ${JSON.stringify(message)}`, ...ending]) : Response.json(message);
    };
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: MOCK_PORT,
    routes: {
      "/v1/messages": { POST: answer(anthropicEvents) },
      "/v1/responses": { POST: answer(openAiEvents) },
      "/v1/chat/completions": { POST: answerChat(chatCompletion, ["data: [DONE]"]) },
      "/v1beta/models/:action": { POST: answerChat(geminiContent, []) },
    },
    fetch: () => new Response(null, { status: 404 }),
  });
  return { server, requests };
}

function streamOf(events: string[]) {
  return new Response(`${events.join("\n\n")}\n\n`, { headers: { "content-type": "text/event-stream" } });
}

function quoting(turn: Turn, request: string): Turn {
  const lastMatch = (_: string, pattern: string) => [...request.matchAll(new RegExp(pattern, "g"))].at(-1)?.[1] ?? "";
  return JSON.parse(JSON.stringify(turn).replace(/«(.+?)»/g, lastMatch));
}

function anthropicEvents(turn: Turn) {
  const usage = { input_tokens: 50, output_tokens: 5 };
  const [block, delta, stop_reason] =
    "say" in turn
      ? [{ type: "text", text: "" }, { type: "text_delta", text: turn.say }, "end_turn"]
      : [
          { type: "tool_use", id: uniqueId("toolu"), name: turn.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(turn.input) },
          "tool_use",
        ];
  const message = { id: uniqueId("msg"), type: "message", role: "assistant", model: "mock", content: [], usage };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ];
}

/** Claude's reply in words, with a model, a reason for stopping or counts of one's choice. */
export function claudeTurn(text: string, { model = "mock", stop_reason = "end_turn", usage = {} }): Turn {
  const events = anthropicEvents({ say: text });
  Object.assign(events[0].message, { model });
  Object.assign(events[0].message.usage, usage);
  Object.assign(events[4].delta, { stop_reason });
  return { events };
}

function openAiEvents(turn: Turn) {
  const response = { id: uniqueId("resp"), usage: { input_tokens: 50, output_tokens: 5, total_tokens: 55 } };
  return [
    { type: "response.created", response },
    { type: "response.output_item.done", item: openAiItem(turn) },
    { type: "response.completed", response },
  ];
}

function openAiItem(turn: Turn) {
  if ("say" in turn) {
    return {
      type: "message",
      id: uniqueId("msg"),
      role: "assistant",
      content: [{ type: "output_text", text: turn.say }],
    };
  }
  const call = { call_id: uniqueId("call"), name: turn.tool };
  return typeof turn.input === "string"
    ? { ...call, type: "custom_tool_call", input: turn.input }
    : { ...call, type: "function_call", arguments: JSON.stringify(turn.input) };
}

function chatCompletion(turn: Turn, isStream: boolean) {
  const call = "tool" in turn && { name: turn.tool, arguments: JSON.stringify(turn.input) };
  const message = call
    ? { role: "assistant", tool_calls: [{ index: 0, id: uniqueId("call"), type: "function", function: call }] }
    : { role: "assistant", content: turn.say };
  return {
    id: uniqueId("chatcmpl"),
    object: isStream ? "chat.completion.chunk" : "chat.completion",
    created: Math.floor(Date.now() / 1000),
    model: "mock",
    choices: [{ index: 0, [isStream ? "delta" : "message"]: message, finish_reason: call ? "tool_calls" : "stop" }],
    usage: { prompt_tokens: 50, completion_tokens: 5, total_tokens: 55, prompt_tokens_details: { cached_tokens: 20 } },
  };
}

function geminiContent(turn: Turn) {
  const part = "say" in turn ? { text: turn.say } : { functionCall: { name: turn.tool, args: turn.input } };
  return {
    candidates: [{ index: 0, content: { role: "model", parts: [part] }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: 50, candidatesTokenCount: 5, cachedContentTokenCount: 20, totalTokenCount: 55 },
  };
}

function uniqueId(prefix: string) {
  return `${prefix}_${crypto.randomUUID().replaceAll("-", "")}`;
}
