// Replies and errors in the shapes that the providers' SDKs and servers define, beyond the plain ones of the contract.
import { expect, test } from "bun:test";
import { DIALECTS, fakeProvider, KEY, remember, userOf } from "./servers.ts";

const ANSWER = "It lost jobs.";
const plain = (type: keyof typeof DIALECTS) => DIALECTS[type].reply(ANSWER, false);
const chat = (choice: object, rest = {}) => ({
  ...plain("openai-chat"),
  choices: [{ message: { content: ANSWER }, finish_reason: "stop", ...choice }],
  ...rest,
});
const said = (text: string, phase?: string) => ({ type: "message", phase, content: [{ type: "output_text", text }] });
const response = (rest: object) => ({ ...plain("openai"), ...rest });
const message = (rest: object) => ({ ...plain("anthropic"), ...rest });
const error = (status: number, fields: object, headers = {}) => Response.json({ error: fields }, { status, headers });
const google = (details: object[]) =>
  Response.json([{ error: { code: 429, message: "Quota.", status: "RESOURCE_EXHAUSTED", details } }], { status: 429 });

/** With no `problem`, the answer arrives. A request after the first is answered plainly, for 120 tokens. */
type Case = [name: string, reply: object, expected?: { problem?: string; tokens?: number; requests?: number }];
const unpaid = (problem: string) => ({ problem, tokens: 0 });
const SPENT = unpaid("credit or quota is used up");

const CASES: Record<keyof typeof DIALECTS, Case[]> = {
  "openai-chat": [
    ...["eos", "eos_token", "end", "end_turn", "STOP", null].map(
      (finish_reason): Case => [`ends with ${finish_reason}`, chat({ finish_reason })],
    ),
    ...["model_length", "repetition", "tool_calls"].map(
      (finish_reason): Case => [finish_reason, chat({ finish_reason }), { problem: `the end (${finish_reason}).` }],
    ),
    ["length", chat({ finish_reason: "length" }), { problem: "(length). Raise llm_reply_tokens" }],
    [
      "Mistral's chunks",
      chat({
        message: {
          content: [
            { type: "thinking", thinking: [{ type: "text", text: "Hm." }] },
            { type: "text", text: "It lost" },
            { type: "reference", reference_ids: [1] },
            { type: "text", text: " jobs." },
          ],
        },
      }),
    ],
    ...["<thought>Hm.</thought>", "[THINK]Hm.[/THINK]", "<|channel|>analysis Hm.<|channel|>final<|message|>"].map(
      (thinking): Case => [thinking, chat({ message: { content: thinking + ANSWER } })],
    ),
    ["only reasoning", chat({ message: { content: "<think>Perhaps it was slow" } }), { problem: "empty reply" }],
    [
      "a refusal",
      chat({ message: { content: null, refusal: `Not\n\u001b[2Jwith ${KEY}.` } }),
      { problem: "refused to answer: Not" },
    ],
    [
      "a filter, with no message",
      chat({ message: undefined, finish_reason: "content_filter" }),
      { problem: "refused" },
    ],
    ["content of no known form", chat({ message: { content: 7 } }), { problem: "not in the format" }],
    ["no choice", chat({}, { choices: [] }), { problem: "not in the format" }],
    [
      "reasoning only in the total",
      chat({}, { usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 500 } }),
      { tokens: 500 },
    ],
    ["a reply that broke off", chat({ finish_reason: "error" }), { requests: 2, tokens: 240 }],
    ["an error in a choice", chat({ error: { code: 400, message: "Too long." } }), { problem: "Too long" }],
    ["a blank error beside the answer", chat({}, { error: { code: 0, message: "" } })],
    ["a reason in plain text", new Response("Unknown field.\n", { status: 422 }), unpaid("HTTP 422: Unknown field.")],
    ["a page of HTML", new Response("<p>No</p>", { status: 403 }), unpaid("HTTP 403.")],
    ["a passing error in a 200", { error: { code: 502, message: "Down." } }, { requests: 2 }],
    [
      "a lasting error in a 200",
      { error: { code: 400, message: "Provider returned error", metadata: { raw: "No such effort" } } },
      unpaid("Provider returned error: No such effort"),
    ],
    ...["credit_balance_exhausted", "project_spend_limit_exceeded", "organization_usage_limit_exceeded", 1308].map(
      (code): Case => [`429 ${code}`, error(429, { message: "No.", code }), SPENT],
    ),
    ["insufficient_quota", error(429, { message: "No.", type: "insufficient_quota", code: null }), SPENT],
    ["402", error(402, { message: "No.", code: 402 }), SPENT],
    ["a quota for the day", google([{ violations: [{ quotaId: "GenerateRequestsPerDayPerProject" }] }]), SPENT],
    [
      "a quota for the minute",
      google([{ violations: [{ quotaId: "GenerateRequestsPerMinute" }] }, { retryDelay: "3600s" }]),
      unpaid("HTTP 429: Quota, and the next try would be 3600 s away"),
    ],
    ["not supported", error(501, { message: "No.", code: 501, type: "not_supported_error" }), unpaid("HTTP 501")],
    [
      "a list of faults",
      Response.json({ message: { detail: [{ loc: ["body"], msg: "Extra input" }] } }, { status: 422 }),
      unpaid("HTTP 422: Extra input"),
    ],
  ],
  openai: [
    ["commentary", response({ output: [said("Let me see.", "commentary"), said(ANSWER, "final_answer")] })],
    ["only commentary", response({ output: [said("Let me see.", "commentary")] }), { problem: "empty reply" }],
    ["no status", response({ status: undefined })],
    [
      "a refusal",
      response({ output: [{ type: "message", content: [{ type: "refusal", refusal: "I cannot." }] }] }),
      { problem: "refused to answer: I cannot." },
    ],
    [
      "a filter",
      response({ status: "incomplete", incomplete_details: { reason: "content_filter" } }),
      { problem: "refused" },
    ],
    [
      "a passing failure",
      response({ status: "failed", error: { code: "server_error", message: "Oops." } }),
      { requests: 2, tokens: 240 },
    ],
    [
      "a rejected prompt",
      response({ status: "failed", error: { code: "invalid_prompt", message: "Flagged." } }),
      { problem: "refused to answer: Flagged." },
    ],
    ["insufficient_quota", error(429, { message: "No.", code: "insufficient_quota" }), SPENT],
  ],
  anthropic: [
    ["a stop sequence", message({ stop_reason: "stop_sequence" })],
    ["no reason", message({ stop_reason: null })],
    ["a full window", message({ stop_reason: "model_context_window_exceeded" }), { problem: "before the end" }],
    [
      "a refusal",
      message({ stop_reason: "refusal", content: [], stop_details: { category: "cyber", explanation: "Risky." } }),
      { problem: "refused to answer: Risky." },
    ],
    ["overloaded, in a 200", { type: "error", error: { type: "overloaded_error", message: "Busy." } }, { requests: 2 }],
    [
      "a spending limit",
      error(429, { type: "rate_limit_error", message: "No.", details: { error_code: "enforced_spend_limit_reached" } }),
      SPENT,
    ],
    ["told not to retry", error(500, { message: "No." }, { "x-should-retry": "false" }), unpaid("HTTP 500: No.")],
  ],
  ollama: [
    ["not done", { ...plain("ollama"), done: false }, { problem: "before the end (not done)" }],
    ["an error in a 200", { error: "out of memory" }, unpaid("out of memory")],
  ],
};

async function asker(fake) {
  const user = await userOf(fake);
  await remember(user, "We dropped redis because it lost jobs.");
  fake.otherwise = () => ANSWER;
  const ask = (reply: object) => {
    [fake.script, fake.heard] = [[reply instanceof Response ? reply : Response.json(reply)], []];
    return user.json(["ask", "why did we drop redis?"]);
  };
  return { user, ask };
}

test.each(Object.keys(CASES))("%s: each reply is used or explained, and counted if it was paid for", async (type) => {
  using fake = fakeProvider(type);
  const { user, ask } = await asker(fake);
  const counted = () =>
    user.sql(`SELECT (SELECT total(tokens) FROM llm_days), total(input + output + cache_read) FROM responses`)[0];
  const [seen, wanted] = [{}, {}];
  for (const [name, reply, { problem = "", tokens = 120, requests = 1 } = {}] of CASES[type]) {
    const before = counted();
    const { answer, problem: told } = await ask(reply);
    expect(told ?? "").not.toMatch(new RegExp(`${KEY}|\\p{Cc}`, "u"));
    const spent = counted().map((total, index) => total - before[index]);
    seen[name] = [answer, problem && told?.includes(problem) ? problem : (told ?? ""), spent, fake.heard.length];
    wanted[name] = [problem ? null : ANSWER, problem, [tokens, tokens], requests];
  }
  expect(seen).toEqual(wanted);
});

const WRITTEN = { cached_tokens: 30, cache_write_tokens: 50 };
test.each([
  ["openai", { input_tokens: 100, output_tokens: 20, input_tokens_details: WRITTEN }, 0],
  ["openai-chat", { prompt_tokens: 100, completion_tokens: 20, prompt_tokens_details: WRITTEN }, 0],
  [
    "anthropic",
    {
      ...{ input_tokens: 20, output_tokens: 20, cache_read_input_tokens: 30, cache_creation_input_tokens: 50 },
      cache_creation: { ephemeral_1h_input_tokens: 40 },
    },
    40,
  ],
])("%s: writes to the cache are counted as such", async (type, usage, hour) => {
  using fake = fakeProvider(type);
  const { user, ask } = await asker(fake);
  await ask({ ...plain(type), usage });
  expect(user.sql("SELECT input, cache_read, cache_write, cache_write_hour FROM responses")).toEqual([
    [20, 30, 50, hour],
  ]);
});

test("a reply whose counts cannot be read is used, and a refusal without counts is estimated", async () => {
  using fake = fakeProvider();
  const { user, ask } = await asker(fake);
  expect((await ask(chat({}, { usage: { prompt_tokens: "many" } }))).answer).toBe(ANSWER);
  await ask(chat({ finish_reason: "content_filter" }, { usage: null }));
  expect(user.sql("SELECT count(*) FROM responses WHERE input > 50")).toEqual([[2]]);
});

test.each([
  [[{ id: "small", object: "model" }], ["small"]],
  [{ object: "list", data: null }, []],
])("the list of models may be %j", async (body, models) => {
  using server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => Response.json(body) });
  const user = await userOf({ type: "openai-chat", url: `${server.url.origin}/v1` });
  expect(await user.json(["llm", "models", "fake"])).toEqual({ models });
});
