import { expect, test } from "bun:test";
import { chmodSync, copyFileSync, mkdirSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { EXECUTABLE, eventually, sandbox } from "../support/sandbox.ts";
import { FAULTS, releaseServer, smallRelease, strangers } from "./user.ts";

const stranger = strangers();

test("upgrade changes nothing unless there is a sound, newer release and it was asked to", async () => {
  const user = stranger({ ".local/bin/moorline": "" });
  copyFileSync(EXECUTABLE, user.executable);
  chmodSync(user.executable, 0o755);
  const { ino } = statSync(user.executable);
  async function upgrade(files: object, ...flags: string[]) {
    using server = releaseServer({ ...smallRelease("99.0.0"), ...files });
    const { code, stderr } = await user.run([user.executable, "upgrade", ...flags], {
      MOORLINE_RELEASE_URL: server.url,
    });
    expect([statSync(user.executable).ino, user.traces()]).toEqual([ino, ["moorline"]]);
    return `${code} ${stderr}`;
  }

  for (const [name, fault, message] of FAULTS)
    expect(await upgrade(fault()), name).toMatch(new RegExp(`^1 .*${message}`));
  expect(await upgrade({ VERSION: "<html>" })).toMatch(/^1 .*holds no version/);
  expect(await upgrade({ VERSION: "98.0.0" })).toMatch(/^1 .*as version 98.0.0/);
  expect(await upgrade(smallRelease("0.0.1"))).toMatch(/^0 .*is up to date/);
  expect(await upgrade({}, "--check")).toMatch(/^0 99.0.0 is out/);
  chmodSync(user.bin, 0o555);
  expect(await upgrade({}).finally(() => chmodSync(user.bin, 0o755))).toMatch(/^1 .*cannot be written/);

  const withAddress = async (MOORLINE_RELEASE_URL: string) =>
    (await user.run([user.executable, "upgrade"], { MOORLINE_RELEASE_URL })).stderr;
  expect(await withAddress("")).toContain("built from source");
  expect(await withAddress("ftp://127.0.0.1/")).toContain("must be https");
});

test("a server whose executable was replaced can still start the worker", async () => {
  const box = await sandbox({ model: true });
  const [command, next] = ["moorline", "next"].map((name) => join(box.root, "bin", name));
  mkdirSync(join(box.root, "bin"));
  for (const path of [command, next]) copyFileSync(EXECUTABLE, path);
  const client = new Client({ name: "test-client", version: "1" });
  await client.connect(new StdioClientTransport({ command, args: ["serve"], cwd: box.cwd, env: box.env }));
  renameSync(next, command);
  await client.callTool({ name: "remember", arguments: { text: "Invoices are immutable." } });
  const embedded = eventually(() => box.sql("SELECT count(*) FROM vectors")[0][0]).finally(() => client.close());
  expect(await embedded).toBe(1);
});
