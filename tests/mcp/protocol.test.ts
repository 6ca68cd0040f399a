// The rules of JSON-RPC and of MCP's revisions that no client library exercises.
import { expect, test } from "bun:test";
import { type Sandbox, sandbox } from "../support/sandbox.ts";

const request = (id: unknown, method: string, params?: object) => ({ jsonrpc: "2.0", id, method, params });
const call = (id: unknown, name: string, input: object) => request(id, "tools/call", { name, arguments: input });
const notice = (method: string, params?: object) => request(undefined, `notifications/${method}`, params);

/** Each line that the server answers with, after the handshake's. */
async function answers(box: Sandbox, lines: unknown[], protocolVersion = "2025-03-26") {
  const hello = { protocolVersion, capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const sent = [request("hello", "initialize", hello), notice("initialized"), ...lines];
  const { stdout } = await box.run(["serve"], { stdin: sent.map((line) => `${JSON.stringify(line)}\n`).join("") });
  const received = Bun.JSONL.parse(stdout);
  expect(received.find(({ id }) => id === "hello").result.protocolVersion).toBe(protocolVersion);
  return received.filter(({ id }) => id !== "hello");
}

test("a batch gets one array, with an answer for each request and for each member that is no message", async () => {
  const box = await sandbox();
  const batch = [
    call(1, "remember", { text: "Saved in a batch." }),
    notice("roots/list_changed"),
    request("two", "ping"),
    { id: 3, method: "ping" },
    7,
    request(4, "no/such"),
  ];
  const [answer, ...more] = await answers(box, [batch]);
  expect(more).toEqual([]);
  expect(answer).toHaveLength(5);
  expect(Object.fromEntries(answer.map(({ id, error }) => [id, error?.code ?? "done"]))).toEqual({
    1: "done",
    two: "done",
    3: -32600,
    null: -32600,
    4: -32601,
  });
  expect(await box.found("batch")).toEqual(["Saved in a batch."]);
});

test("a batch of notifications gets no answer, and an empty one a single error", async () => {
  expect(await answers(await sandbox(), [[notice("roots/list_changed")], []])).toMatchObject([
    { id: null, error: { code: -32600 } },
  ]);
});

test("neither a cancelled request nor a repeated id holds back the rest of its batch", async () => {
  const batch = [call(1, "status", {}), notice("cancelled", { requestId: 1 }), request(2, "ping"), request(2, "ping")];
  expect((await answers(await sandbox(), [batch])).filter(Array.isArray)).toMatchObject([
    [
      { id: 2, error: { code: -32600 } },
      { id: 2, result: {} },
    ],
  ]);
});

test.each(["2024-11-05", "2025-11-25"])(
  "under %s an unknown tool is a protocol error, and a bad argument a failed call",
  async (revision) => {
    const lines = [call(1, "recall", {}), call(2, "restore", { id: "3fa9c2" }), call(3, "search", { query: {} })];
    const unknown = { error: { code: -32602, message: expect.stringMatching(/no tool called .*one of: .*search/) } };
    expect((await answers(await sandbox(), lines, revision)).sort((a, b) => a.id - b.id)).toMatchObject([
      unknown,
      unknown,
      { result: { isError: true } },
    ]);
  },
);

test("an answer is never answered, even a malformed one", async () => {
  const refusal = { jsonrpc: "2.0", id: null, error: { code: -32700, message: "Parse error" } };
  const lines = [refusal, { jsonrpc: "2.0", id: 1, result: null }, request(1, "ping")];
  expect(await answers(await sandbox(), lines)).toMatchObject([{ id: 1, result: {} }]);
});

test("in the stateless revision, the version of every request is checked", async () => {
  const stating = (id: number, method: string, version: string) => {
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": version,
      "io.modelcontextprotocol/clientCapabilities": {},
    };
    return `${JSON.stringify(request(id, method, { name: "status", _meta }))}\n`;
  };
  const stdin =
    stating(0, "tools/list", "2026-07-28") +
    stating(1, "tools/list", "2099-01-01") +
    stating(2, "tools/call", "2099-01-01");
  const { stdout } = await (await sandbox()).run(["serve"], { stdin });
  const refused = { error: { code: -32022, data: { supported: ["2026-07-28"], requested: "2099-01-01" } } };
  expect(Bun.JSONL.parse(stdout).sort((a, b) => a.id - b.id)).toMatchObject([{ result: {} }, refused, refused]);
});
