import { afterEach, expect, test } from "bun:test";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { EXECUTABLE, type Sandbox, sandbox } from "../support/sandbox.ts";

const REVISIONS = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"];
const clients: Client[] = [];
afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));

const uriOf = (folder: string) => pathToFileURL(folder).href;

async function editor(box: Sandbox, uris: string[], { cwd = "/", revision = "2025-11-25", listChanged = true } = {}) {
  const options = revision.startsWith("2026")
    ? { versionNegotiation: { mode: { pin: revision } } }
    : { supportedProtocolVersions: [revision] };
  const client = new Client({ name: "editor", version: "1" }, { capabilities: { roots: { listChanged } }, ...options });
  const state = { asked: 0, list: (): unknown => ({ roots: uris.map((uri) => ({ uri })) }) };
  client.setRequestHandler("roots/list", async () => {
    state.asked++;
    return state.list();
  });
  await client.connect(new StdioClientTransport({ command: EXECUTABLE, args: ["serve"], cwd, env: box.env }));
  clients.push(client);
  expect(client.getNegotiatedProtocolVersion()).toBe(revision);
  const call = async (name: string, input: Record<string, unknown>): Promise<string> =>
    (await client.callTool({ name, arguments: input })).content[0].text;
  return { client, state, call, save: (text: string, more = {}) => call("remember", { text, ...more }) };
}

const repository = (box: Sandbox, name: string) => box.commit({ "src/a.ts": `// ${name}\n` }, join(box.root, name));

test.each(REVISIONS)("in revision %s the project is the client's root, and follows it", async (revision) => {
  const box = await sandbox();
  const [shop, blog] = [repository(box, "my shop é"), repository(box, "blog")];
  const uris = [uriOf(shop)];
  const { client, save, call, state } = await editor(box, uris, { revision });
  expect(await save("Prices are in cents")).toEndWith("in my shop é.");
  expect(await call("search", { query: "cents" })).toContain("Prices are in cents");
  const isStateless = revision.startsWith("2026");
  expect(state.asked).toBe(isStateless ? 2 : 1);

  uris[0] = uriOf(join(blog, "src"));
  if (!isStateless) await client.sendRootsListChanged();
  expect(await save("Posts are Markdown")).toEndWith("in blog.");
  expect(await call("search", { query: "cents" })).toStartWith("Nothing found");
  expect((await box.json(["project", "list"])).projects.map(({ name }) => name)).toEqual(["blog", "my shop é"]);
});

test("a client that tells of no changes is asked each time", async () => {
  const box = await sandbox();
  const uris = [uriOf(repository(box, "shop"))];
  const { save } = await editor(box, uris, { listChanged: false, cwd: box.userHome });
  expect(await save("one")).toEndWith("in shop.");
  uris[0] = uriOf(repository(box, "blog"));
  expect(await save("two")).toEndWith("in blog.");
});

test("the server's own folder counts if it is a repository, or a plain folder that the roots do not rule out", async () => {
  const box = await sandbox();
  const [shop, blog] = [repository(box, "shop"), repository(box, "blog")];
  const inRepository = await editor(box, [uriOf(blog)], { cwd: shop });
  expect(await inRepository.save("one")).toEndWith("in shop.");
  expect(inRepository.state.asked).toBe(0);
  expect(await (await editor(box, [], { cwd: box.cwd })).save("two")).toEndWith("in project.");
  expect(await (await editor(box, [blog, box.cwd].map(uriOf), { cwd: box.cwd })).save("3")).toEndWith("in project.");
  expect(await (await editor(box, [uriOf(blog)], { cwd: box.cwd })).save("four")).toEndWith("in blog.");
});

test("a home that is a repository does not hide the root, and is the project only if it alone is open", async () => {
  const box = await sandbox();
  const cwd = box.commit({ ".profile": "\n" }, box.userHome);
  expect(await (await editor(box, [cwd, repository(box, "shop")].map(uriOf), { cwd })).save("a")).toEndWith("in shop.");
  expect(await (await editor(box, [uriOf(cwd)], { cwd })).save("b")).toEndWith("in home.");
});

test("roots of one repository are one project, and those that are no folder here are passed over", async () => {
  const box = await sandbox();
  const shop = repository(box, "shop");
  const useless = ["file:///", uriOf(join(box.root, "gone")), "file://elsewhere/srv", "untitled:1", "file:///%zz"];
  const { save } = await editor(box, [...useless, uriOf(join(shop, "src/a.ts")), shop]);
  expect(await save("one")).toEndWith("in shop.");
});

test("with several projects open, the agent is asked which", async () => {
  const box = await sandbox();
  const [shop, blog] = [repository(box, "shop"), repository(box, "blog")];
  const { save } = await editor(box, [shop, blog].map(uriOf));
  expect(await save("one")).toStartWith(`Nothing was saved. Several projects are open: ${shop} and ${blog}. Give`);
  expect(await save("one", { project: blog })).toEndWith("in blog.");
});

test("with no project, nothing is saved under the folder, and what it held before is still found", async () => {
  const box = await sandbox();
  await box.json(["remember", "from an earlier day"], { cwd: box.userHome });
  for (const cwd of ["/", box.userHome]) {
    const { call } = await box.mcp([], { cwd });
    const cause = `No project is open: the client names no folder, and started Moorline in ${cwd}.`;
    expect(await call("remember", { text: "lost" })).toEqual({ isError: true, text: expect.stringContaining(cause) });
    expect((await call("remember", { text: `for all ${cwd}`, global: true })).text).toEndWith("for all projects.");
    expect((await call("remember", { text: `named ${cwd}`, project: "trip" })).text).toEndWith("in trip.");
    const { text } = await call("search", { query: "earlier day" });
    expect(text).toContain(cause);
    expect(text.includes("from an earlier day")).toBe(cwd !== "/");
  }
  expect(await box.found("lost", ["--all-projects"])).toEqual([]);
});

test("a client that fails to list its roots, or never answers, is asked again with the next call", async () => {
  const box = await sandbox();
  mkdirSync(join(box.root, "notes"));
  const { save, state } = await editor(box, [uriOf(join(box.root, "notes"))]);
  const { list } = state;
  for (const broken of [() => Promise.reject(new Error("busy")), () => new Promise(() => {})]) {
    state.list = broken;
    expect(await save("one")).toStartWith("Nothing was saved. No project is open");
  }
  state.list = list;
  expect(await save("one")).toEndWith("in notes.");
});
