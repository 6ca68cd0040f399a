import { expect, test } from "bun:test";
import { join } from "node:path";
import * as fc from "fast-check";
import { pluginText } from "../../src/agents/setup/hook-plugin.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";
import { CLIENTS, machine, snapshot } from "./machine.ts";

const BARE = 'import { ask } from "../hooks/ask.mjs";\nexport default ask;\n';
const WITH_PLUGIN = CLIENTS.filter(({ hooks }) => hooks?.plugin).map((client) => [client.name, client.hooks] as const);

async function load(source: string, words: string[]) {
  const folder = writeFiles(tempFolder(), { "plugin.js": pluginText(source, words) });
  return (await import(join(folder, "plugin.js"))).default;
}

test.each([
  ["is missing", ["/nonexistent/moorline"]],
  ["is a folder", ["/"]],
  ["fails after printing", ["sh", "-c", "echo half; exit 3"]],
  ["never ends", ["sleep", "600"]],
  ["closes its input", ["true"]],
])("a plugin adds nothing when the executable %s", async (_, words) => {
  const ask = await load(BARE, words);
  expect(await ask({ prompt: "x".repeat(1_000_000) }, 200)).toBe("");
});

test("a plugin hands any folder name to the hook unchanged", async () => {
  const names = fc.string({ unit: fc.constantFrom(..."a '\"$`\\&{}\n\u2028é") });
  const check = async (name: string) => {
    const ask = await load(BARE, ["printf", "[%s]", name]);
    expect(await ask({}, 60_000)).toBe(`[${name}]`);
  };
  await fc.assert(fc.asyncProperty(names, check), { seed: 3, numRuns: 20 });
});

test.each(WITH_PLUGIN)(
  "no handler of %s's plugin throws, whatever its host gives it",
  async (_, { plugin: source }) => {
    const plugin = await load(source, ["/nonexistent/moorline"]);
    const handlers: ((...args: unknown[]) => unknown)[] = [];
    const register = (_: string, handler: () => unknown) => void handlers.push(handler);
    const host = { on: register, location: {}, session: { hook: register }, tool: { hook: register }, event: {} };
    await (plugin.setup ?? plugin)(host);
    handlers.push(...Object.values({ ...plugin.hooks, ...(await plugin.server?.({})) }));
    expect(handlers.length).toBeGreaterThan(2);
    for (const handler of handlers) {
      for (const junk of [undefined, {}, { snapshot: {}, event: {} }])
        expect(await handler(junk, junk)).toBeUndefined();
    }
  },
);

test.each(WITH_PLUGIN)("a file of the user's own in the place of %s's plugin is left alone", (name, { userFile }) => {
  const user = machine();
  const path = userFile(user.env);
  user.write({ [path.slice(user.home.length)]: "export default {};\n" });
  const before = snapshot(user.home);
  expect(user.setup(name)[0].error).toContain(`${path} was not written by setup`);
  user.uninstall();
  expect(snapshot(user.home)).toEqual(before);
});
