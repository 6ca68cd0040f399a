import { expect, test } from "bun:test";
import { loopbackExceptions, proxyOptionFor } from "../../src/base/proxy.ts";
import { sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";
import { fakeProvider, remember, userOf } from "./servers.ts";

/** Notes the first line of each request, and passes nothing on. */
function mockProxy() {
  const heard: string[] = [];
  const data = (socket: Bun.Socket, bytes: Buffer) => {
    heard.push(bytes.toString().split("\r\n")[0]);
    socket.end();
  };
  const server = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data } });
  return { heard, url: `http://127.0.0.1:${server.port}`, [Symbol.dispose]: () => server.stop(true) };
}

const VARIABLES = ["HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"];
const everyVariable = (url: string) => Object.fromEntries(VARIABLES.map((name) => [name, url]));

test.each(["openai-chat", "ollama"] as const)(
  "%s on loopback is reached directly, also by the worker",
  async (type) => {
    using proxy = mockProxy();
    using fake = fakeProvider(type);
    const env = { ...everyVariable(proxy.url), MOORLINE_MODEL: "fake:small 7" };
    const user = await userOf(fake, "none", await sandbox({ env }));
    await remember(user, "The car is parked outside");
    await user.json(["status", "--wait"]);
    await user.run(["ask", "where is the car?"]);
    await user.run(["doctor", "--probe"]);
    expect((await user.run(["llm", "models", "fake"])).stdout).toContain("large");
    expect(fake.embedded).toContain("The car is parked outside");
    expect(fake.heard[0].prompt).toContain("parked outside");
    expect(proxy.heard).toEqual([]);
  },
);

test("so are a provider's program, a proof and a hub, while another host still goes by the proxy", async () => {
  using proxy = mockProxy();
  const paths: string[] = [];
  using local = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch(request) {
      paths.push(new URL(request.url).pathname);
      return new Response("OK");
    },
  });
  const user = await sandbox({ env: { ...everyVariable(proxy.url), NO_PROXY: "example.invalid" } });
  await remember(user, "The car is parked outside");
  const script = `console.log(await (await fetch("${local.url}program")).text())`;
  await user.run(["llm", "add", "own", "--type", "command", "--", process.execPath, "-e", script]);
  await user.run(["ask", "where is the car?"], { env: { MOORLINE_LLM: "own" } });
  writeFiles(user.cwd, { ".moorline/proof.toml": '[[api]]\nname = "Health"\npath = "/health"\n' });
  await user.run(["proof", local.url.origin]);
  await user.run(["setup", "--client", "none"], { env: { HF_ENDPOINT: `${local.url}hub` } });
  expect(paths).toEqual(expect.arrayContaining(["/program", "/health", expect.stringMatching(/^\/hub\//)]));
  expect(proxy.heard).toEqual([]);

  await user.run(["setup", "--client", "none"], { env: { HF_ENDPOINT: "http://hub.invalid" } });
  expect(proxy.heard[0]).toStartWith("GET http://hub.invalid/");
});

test("every spelling of loopback counts, and nothing that only looks like it", () => {
  const isDirect = (host: string) => proxyOptionFor(`http://${host}:11434/v1`).proxy === false;
  const loopback =
    "LOCALHOST localhost. llm.localhost 127.9.0.1 127.1 0x7f000001 0.0.0.0 [::1] [::] [::ffff:127.0.0.1]";
  expect(loopback.split(" ").filter((host) => !isDirect(host))).toEqual([]);
  const others = ["localhost.example.invalid", "127.0.0.1.example.invalid", "notlocalhost", "192.0.2.1", "[::11]"];
  expect(others.filter(isDirect)).toEqual([]);
});

test("the user's own exceptions are kept", () => {
  expect(loopbackExceptions({ NO_PROXY: "a.invalid, b.invalid" }).no_proxy).toStartWith(
    "a.invalid,b.invalid,localhost",
  );
  expect(loopbackExceptions({ no_proxy: "*" }).NO_PROXY).toBe("*");
});
