import { afterAll, beforeAll, expect, test } from "bun:test";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { dependencies, version } from "../../package.json";
import { eventually, sandbox } from "../support/sandbox.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";
import { npmRegistry } from "./npm-registry.ts";
import { ARCHIVE, ROOT, releaseServer, smallRelease, strangers, TARGET } from "./user.ts";

const stranger = strangers();

const release = (...args: string[]) =>
  Bun.$`${process.execPath} scripts/release.ts ${args}`.cwd(ROOT).quiet().nothrow();

const server = releaseServer({});
const out = tempFolder();
const SETUP = ["setup", "--client", "claude", "--no-model", "--yes"];

beforeAll(async () => {
  const built = await release("--target", TARGET, "--url", server.url, "--out", out);
  expect(built.exitCode, built.stderr.toString()).toBe(0);
  for (const name of readdirSync(out)) server.files[name] = Bun.file(join(out, name));
}, 300_000);

afterAll(server[Symbol.dispose]);

test("a release installs from curl for a user without root, Bun or Node, and upgrades from its own address", async () => {
  const user = stranger({ ".codex/config.toml": "", ".local/bin/moorline": "an older release" });
  const install = await user.run(["sh", "-c", 'curl -fsSL "$0/install.sh" | sh -s -- --no-model', server.url]);
  expect(install.stderr).toContain("Self-test passed");
  expect(install.stderr).toContain(`export PATH="${user.bin}:$PATH"`);
  expect([install.code, user.traces()]).toEqual([0, ["moorline"]]);
  expect(await Bun.file(join(user.home, ".codex/config.toml")).text()).toContain(user.executable);
  expect(server.requests).toEqual(["install.sh", "SHA256SUMS", ARCHIVE]);

  const upgrade = async (...flags: string[]) =>
    JSON.parse((await user.run([user.executable, "upgrade", "--json", ...flags])).stdout);
  expect(await upgrade("--force")).toEqual({ version, latest: version, newer: false, upgraded: true });
  Object.assign(server.files, smallRelease("99.0.0"));
  expect(await upgrade()).toMatchObject({ version, upgraded: true });
  expect((await user.run([user.executable])).stdout).toBe("99.0.0\n");

  const licences = await Bun.$`tar -xzOf ${join(out, ARCHIVE)} moorline-${TARGET}/THIRD-PARTY-LICENSES.txt`.text();
  const credited = [...licences.matchAll(/^=+\n(\S+) /gm)].map(([, name]) => name);
  expect([...Object.keys(dependencies), "Bun", "cross-spawn"].filter((name) => !credited.includes(name))).toEqual([]);
  expect(licences).toContain("Copyright (c) Microsoft Corporation");
}, 300_000);

test("a tag that is not the version, or an address that is not safe, makes no release", async () => {
  const out = tempFolder();
  expect((await release("--tag", "v0.0.0", "--out", out)).stderr.toString()).toContain(`has version ${version}`);
  expect((await release("--url", "ftp://127.0.0.1/", "--out", out)).stderr.toString()).toContain("must be an https");
  expect((await release("--no-build", "--out", out)).stderr.toString()).toContain("leave out --no-build");
  expect(readdirSync(out)).toEqual([]);
});

/** A user with Node, who installs from a registry that has this release. */
async function npmUser() {
  const registry = await npmRegistry(out, ["moorline-npm.tgz", ARCHIVE]);
  const box = await sandbox({ env: { ...registry.env, PATH: `${dirname(Bun.which("node"))}:/usr/bin:/bin` } });
  const shell = (command: string[], env = {}) =>
    Bun.$`${command} < /dev/null`
      .cwd(box.cwd)
      .env({ ...box.env, ...env })
      .quiet()
      .nothrow();
  const copy = join(box.userHome, ".local/share/moorline/npm/moorline");
  return { box, shell, copy, [Symbol.dispose]: registry[Symbol.dispose] };
}

const npmTest = test.skipIf(!Bun.which("npm"));

npmTest("after `npx moorline setup`, hooks work with neither npm's cache nor Node", async () => {
  using user = await npmUser();
  const { box, shell, copy } = user;
  const npx = (...args: string[]) => shell(["npx", "--yes", "moorline", ...args]);
  box.commit({ "a.txt": "a" });
  expect((await npx(...SETUP, "--dry-run")).text()).toContain(copy);
  expect(existsSync(copy)).toBe(false);
  const setup = await npx(...SETUP);
  expect(setup.exitCode, setup.stderr.toString()).toBe(0);
  expect((await npx("git-hooks", "install", "--json")).json().line).toContain(copy);
  expect((await npx("upgrade")).stderr.toString()).toContain("npx moorline@latest setup");

  rmSync(join(box.userHome, ".npm"), { recursive: true });
  const config = (path: string) => Bun.file(join(box.userHome, path)).json();
  expect((await config(".claude.json")).mcpServers.moorline.command).toBe(copy);
  await shell([copy, "remember", "Invoices are immutable.", "--kind", "preference"]);
  const hook = Bun.spawn(
    ["/bin/sh", "-c", (await config(".claude/settings.json")).hooks.SessionStart[0].hooks[0].command],
    {
      env: { HOME: box.userHome, PATH: tempFolder() },
      stdin: Buffer.from(JSON.stringify({ hook_event_name: "SessionStart", session_id: "s", cwd: box.cwd })),
    },
  );
  expect(await hook.stdout.text()).toContain("Invoices are immutable.");
  expect((await shell([copy, "upgrade", "--force"])).stderr.toString()).toContain("npx moorline@latest setup");
});

npmTest(
  "a global install passes on input, status and signals, and keeps the agents' copy from falling behind",
  async () => {
    using user = await npmUser();
    const { box, shell, copy } = user;
    const prefix = join(box.root, "node versions/22");
    await shell(["npm", "install", "--global", "--ignore-scripts", "--prefix", prefix, "moorline"]);
    const command = join(prefix, "bin/moorline");
    const moorline = (...args: string[]) => shell([command, ...args]);
    expect((await moorline("--version")).text()).toBe(`${version}\n`);
    expect((await moorline("list", "--no-such-flag")).exitCode).toBe(2);
    expect((await moorline("upgrade")).stderr.toString()).toContain("npm install --global moorline@latest");

    const client = new Client({ name: "test-client", version: "1" });
    await client.connect(new StdioClientTransport({ command, args: ["serve"], cwd: box.cwd, env: box.env }));
    expect((await client.listTools().finally(() => client.close())).tools).not.toBeEmpty();
    const view = Bun.spawn([command, "view", "--no-open", "--json"], { cwd: box.cwd, env: box.env, stderr: "ignore" });
    const output = view.stdout.getReader();
    await output.read();
    view.kill("SIGTERM");
    // The pipe closes only once the executable has gone too.
    expect((await output.read()).done).toBe(true);
    expect(existsSync(copy)).toBe(false);

    async function isReplaced(copied: string, ...args: string[]) {
      writeFiles(dirname(copy), { moorline: "other", "package.json": JSON.stringify({ version: copied }) });
      await moorline(...args);
      return statSync(copy).size > "other".length;
    }
    expect(await isReplaced("0.0.1", ...SETUP, "--dry-run")).toBe(false);
    expect(await isReplaced("99.0.0", "list")).toBe(false);
    expect(await isReplaced("0.0.1", "remember", "ask", "for", "help")).toBe(true);
    expect(await isReplaced("99.0.0", ...SETUP)).toBe(true);

    rmSync(join(prefix, `lib/node_modules/moorline/node_modules/moorline-${TARGET}`), { recursive: true });
    expect((await moorline("list")).stderr.toString()).toContain("--include=optional");
  },
);

// scripts/release/check-formula.sh does the installing with the real Homebrew, where there is one.
test("from the formula's archive in a Cellar, agents get a path that outlasts the version", async () => {
  const formula = readFileSync(join(out, "moorline.rb"), "utf8");
  const sum = Bun.SHA256.hash(await Bun.file(join(out, ARCHIVE)).bytes(), "hex");
  expect(formula).toContain(`url "${server.url}/${ARCHIVE}"\n    sha256 "${sum}"`);

  const prefix = tempFolder();
  const [keg, nextKeg, link] = [`Cellar/moorline/${version}`, "Cellar/moorline/99", "opt/moorline"].map((path) =>
    join(prefix, path),
  );
  for (const folder of [join(keg, "bin"), join(nextKeg, "bin"), dirname(link)]) mkdirSync(folder, { recursive: true });
  await Bun.$`tar -xzf ${join(out, ARCHIVE)} -C ${keg}/bin --strip-components 1`;
  symlinkSync(keg, link);
  const box = await sandbox({ model: true, executable: join(keg, "bin/moorline") });
  await box.run(SETUP);
  expect((await Bun.file(join(box.userHome, ".claude.json")).json()).mcpServers.moorline.command).toBe(
    `${link}/bin/moorline`,
  );
  expect(await box.run(["upgrade", "--force"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("brew upgrade"),
  });
  Object.assign(server.files, smallRelease("99.0.0"));
  expect((await box.run(["upgrade", "--check"])).stderr).toMatch(/99.0.0 is out.*brew upgrade moorline/);

  // A server that was running during the upgrade can still start the worker.
  const { call } = await box.mcp();
  await box.run(["worker", "--stop"]);
  copyFileSync(join(keg, "bin/moorline"), join(nextKeg, "bin/moorline"));
  symlinkSync(nextKeg, `${link}.new`);
  renameSync(`${link}.new`, link);
  rmSync(keg, { recursive: true });
  await call("remember", { text: "Invoices are immutable." });
  expect(await eventually(() => box.sql("SELECT count(*) FROM vectors")[0][0])).toBe(1);
});

test("archives that were built apart get one formula, which names this version's own address", async () => {
  const out = writeFiles(tempFolder(), { "moorline-linux-x64.tar.gz": "a", "moorline-darwin-arm64.tar.gz": "b" });
  await release("--no-build", "--out", out, "--url", server.url, "--repository", "https://example.com/repository/");
  const sums = readFileSync(join(out, "SHA256SUMS"), "utf8").trim().split("\n");
  expect(sums).toHaveLength(2);
  for (const [sum, name] of sums.map((line) => line.split("  "))) {
    const url = `https://example.com/repository/releases/download/v${version}/${name}`;
    expect(readFileSync(join(out, "moorline.rb"), "utf8")).toContain(`url "${url}"\n    sha256 "${sum}"`);
  }
});
