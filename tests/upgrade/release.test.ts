import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { dependencies, version } from "../../package.json";
import { tempFolder } from "../support/temp.ts";
import { ARCHIVE, ROOT, releaseServer, smallRelease, strangers, TARGET } from "./user.ts";

const stranger = strangers();

const release = (...args: string[]) =>
  Bun.$`${process.execPath} scripts/release.ts ${args}`.cwd(ROOT).quiet().nothrow();

test("a release installs from curl for a user without root, Bun or Node, and upgrades from its own address", async () => {
  using server = releaseServer({});
  const out = tempFolder();
  const built = await release("--target", TARGET, "--url", server.url, "--out", out);
  expect(built.exitCode, built.stderr.toString()).toBe(0);
  for (const name of readdirSync(out)) server.files[name] = Bun.file(join(out, name));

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
  expect(readdirSync(out)).toEqual([]);
});
