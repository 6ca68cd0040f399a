import { expect, test } from "bun:test";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../support/sandbox.ts";
import { ARCHIVE, FAULTS, ROOT, releaseServer, smallRelease, strangers } from "./user.ts";

const stranger = strangers();
const SCRIPT = readFileSync(join(ROOT, "install.sh"), "utf8");
const OLDER = { ".local/bin/moorline": "an older release" };

const piped = (user, url: string, script = SCRIPT, variables = {}) =>
  user.run(["sh"], { MOORLINE_RELEASE_URL: url, ...variables }, { stdin: new Blob([script]) });

function expectUntouched(user) {
  expect([readFileSync(user.executable, "utf8"), user.traces()]).toEqual(["an older release", ["moorline"]]);
}

test.each(FAULTS)("%s installs nothing", async (_, fault, message) => {
  using server = releaseServer({ ...smallRelease("99.0.0"), ...fault() });
  const user = stranger(OLDER);
  expect(await piped(user, server.url)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expectUntouched(user);
});

test("a script that is cut off at any line does nothing", async () => {
  using server = releaseServer(smallRelease("99.0.0"));
  const user = stranger(OLDER);
  const lines = SCRIPT.trimEnd().split("\n");
  for (let kept = 1; kept < lines.length; kept++) await piped(user, server.url, lines.slice(0, kept).join("\n"));
  expect(server.requests).toEqual([]);
  expectUntouched(user);
  expect((await piped(user, server.url)).stderr).toContain("Installed Moorline 99.0.0");
});

test("an install that is stopped during its download leaves nothing behind", async () => {
  const { promise, resolve } = Promise.withResolvers();
  const files = smallRelease("99.0.0");
  using server = releaseServer({ ...files, [ARCHIVE]: () => promise });
  const user = stranger(OLDER);
  const install = user.spawn(["sh"], { MOORLINE_RELEASE_URL: server.url }, { stdin: new Blob([SCRIPT]) });
  await eventually(() => server.requests.includes(ARCHIVE));
  install.kill("SIGTERM");
  resolve(new Response(files[ARCHIVE]));
  expect(await install.exited).toBe(1);
  expectUntouched(user);
});

test("it picks the platform's archive, and says when there is none", async () => {
  using server = releaseServer(smallRelease("99.0.0"));
  const user = stranger();
  const on = (system: string) => {
    rmSync(join(user.tools, "uname"));
    writeFileSync(join(user.tools, "uname"), `#!/bin/sh\necho ${system}\n`, { mode: 0o755 });
    return piped(user, server.url);
  };
  expect(await on("FreeBSD amd64")).toMatchObject({ code: 1, stderr: expect.stringContaining("this is FreeBSD") });
  expect([server.requests, existsSync(user.bin)]).toEqual([[], false]);
  await on("Darwin arm64");
  expect(server.requests.at(-1)).toBe("moorline-darwin-arm64.tar.gz");
});

test("no address, an unsafe one or a folder that is not the user's is explained", async () => {
  using server = releaseServer(smallRelease("99.0.0"));
  const user = stranger(OLDER);
  expect((await piped(user, "")).stderr).toContain("not from a release");
  for (const url of [server.url.replace("http:", "ftp:"), server.url.replace("//", "//localhost:1@")]) {
    expect((await piped(user, url)).stderr).toContain("must be https");
  }
  const MOORLINE_BIN = join(user.executable, "below a file");
  expect((await piped(user, server.url, SCRIPT, { MOORLINE_BIN })).stderr).toContain("Could not write");
  expectUntouched(user);
});

test("from a pipe, setup's questions are answered on the terminal", async () => {
  const asking = '#!/bin/sh\n[ "$1" != setup ] || { echo Agreed?; read -r answer; echo "Heard $answer"; }\n';
  using server = releaseServer(smallRelease("99.0.0", asking));
  const user = stranger({ script: SCRIPT });
  let shown = "";
  const terminal = {
    data(_, bytes) {
      shown += Buffer.from(bytes);
    },
  };
  const install = user.spawn(["sh", "-c", "cat script | sh"], { MOORLINE_RELEASE_URL: server.url }, { terminal });
  await eventually(() => shown.includes("Agreed?"));
  install.terminal.write("yes\n");
  await eventually(() => shown.includes("Heard"));
  expect([await install.exited, shown]).toEqual([0, expect.stringContaining("Heard yes")]);
  install.terminal.close();
});
