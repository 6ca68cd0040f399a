import { describe, expect, test } from "bun:test";
import { DIALECTS, fakeProvider, KEY, remember, userOf } from "./servers.ts";

describe.each(Object.keys(DIALECTS))("%s", (type) => {
  async function asker(fake) {
    const user = await userOf(fake);
    const id = await remember(user, "We dropped redis because it lost jobs.");
    fake.otherwise = () => `It lost jobs [${id}].`;
    const ask = (env = {}) => user.json(["ask", "why did we drop redis?"], { env });
    return { user, id, ask };
  }

  test("answers, lists its models, passes a probe, and is counted", async () => {
    using fake = fakeProvider(type);
    const { user, id, ask } = await asker(fake);
    await user.json(["llm", "use", "fake:large:8b", "--role", "answer", "--effort", "low"]);
    expect(await ask()).toMatchObject({ outcome: "answered", answer: `It lost jobs [${id}].` });
    expect(fake.heard).toMatchObject([{ model: "large:8b", effort: "low", maxTokens: 8192 }]);
    expect(fake.heard[0].prompt).toMatch(/lost jobs.*why did we drop redis/s);
    expect(fake.heard[0].system).toContain("cite");
    expect((await user.json(["report"])).models).toMatchObject([{ client: "moorline answer", tokens: 120 }]);
    expect(user.sql("SELECT cache_read FROM responses")).toEqual([[type === "ollama" ? 0 : 30]]);
    expect(await user.json(["llm", "models", "fake"])).toEqual({ models: ["small", "large"] });
    const { checks } = JSON.parse((await user.run(["doctor", "--probe", "--json"])).stdout);
    expect(checks.filter(({ name }) => name === "llm").map(({ level }) => level)).toEqual(["OK", "OK"]);
  });

  test("waits as Retry-After says, and retries a 5xx", async () => {
    using fake = fakeProvider(type);
    const { user, ask } = await asker(fake);
    const now = { "retry-after": new Date(0).toUTCString() };
    fake.script = [fake.failure(429, "Slow down.", { "retry-after": "1" }), fake.failure(529, "Overloaded.", now)];
    expect((await ask()).outcome).toBe("answered");
    expect(fake.heard).toHaveLength(3);
    expect(fake.heard[1].at - fake.heard[0].at).toBeGreaterThanOrEqual(990);
    expect((await user.json(["llm"])).spent_today).toBe(120);
  });

  test("gives the evidence and the cause for every kind of failure", async () => {
    using fake = fakeProvider(type);
    const { user, id, ask } = await asker(fake);
    const down = () => fake.failure(503, "Down.", { "retry-after": "0" });
    const cases = [
      [[down(), down(), down()], "HTTP 503: Down."],
      [[fake.failure(429, "Later.", { "retry-after": "3600" })], "3600 s away"],
      [[fake.failure(400, `Bad request with ${KEY}`)], "HTTP 400: Bad request with [key]"],
      [[Response.json({ message: "No such model." }, { status: 400 })], "HTTP 400: No such model."],
      [[Response.json({ detail: "No such effort." }, { status: 422 })], "HTTP 422: No such effort."],
      [[new Response("Not found", { status: 404 })], `HTTP 404: Not found, at ${fake.url}/`],
      [[fake.cutOff("It lost")], "stopped before the end"],
      [[new Response('{"id": "half')], "not in the format"],
      [[Response.json({ surprise: true })], "not in the format"],
      [[" "], "empty reply"],
      [[Response.redirect(`${fake.url}/elsewhere`, 307)], "HTTP 307"],
    ];
    for (const [script, cause] of cases) {
      [fake.script, fake.heard] = [[...script], []];
      const { outcome, answer, sources, problem } = await ask();
      expect([outcome, answer, sources[0].id.slice(0, 8)]).toEqual(["evidence", null, id]);
      expect(problem).toContain(cause);
      expect(fake.heard).toHaveLength(script.length);
    }
    // The cut-off reply and the empty one were paid for.
    expect((await user.json(["report"])).measured.tokens).toBe(240);

    fake.otherwise = () => new Promise(() => {});
    expect((await ask({ MOORLINE_LLM_TIMEOUT_SECONDS: "1" })).problem).toContain("no reply within 1 s");
  });

  test("retries a reply whose connection is lost midway", async () => {
    let tries = 0;
    using server = Bun.listen({
      hostname: "127.0.0.1",
      port: 0,
      socket: {
        open: () => void tries++,
        data: (socket) => void socket.end('HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\n{"id":'),
      },
    });
    const { user, ask } = await asker({ type, url: `http://127.0.0.1:${server.port}` });
    expect((await ask({ MOORLINE_LLM_RETRIES: "1" })).problem).toContain("the connection to 127.0.0.1");
    expect(tries).toBe(2);
    // The model had answered both times.
    expect((await user.json(["report"])).measured.responses).toBe(2);
  });
});
