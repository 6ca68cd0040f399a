import { expect, test } from "bun:test";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { approve } from "../support/approving.ts";
import { EXECUTABLE, eventually, isRunning, type Sandbox, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

async function project(env = {}) {
  const box = await sandbox({ env });
  box.commit({ "flag.txt": "on\n", "other.txt": "one\n" });
  return box;
}

async function fact(box: Sandbox, command: string, text = "The flag is on"): Promise<string> {
  await approve(box, command);
  return (await box.json(["remember", text, "--verify", command])).id;
}

async function verify(box: Sandbox, args: string[] = [], options = {}) {
  const { stdout, stderr, code } = await box.run(["verify", ...args, "--json"], options);
  return { ...JSON.parse(stdout), stderr, code };
}

const outcomes = async (...args: Parameters<typeof verify>) => (await verify(...args)).runs.map((run) => run.outcome);

test("a pass is fresh until a file changes, and a failure is contradicted until the next pass", async () => {
  const box = await project();
  const id = await fact(box, "grep -x on flag.txt || { echo the flag is off >&2; exit 3; }");
  const got = () => box.json(["get", id]);
  expect(await got()).toMatchObject({ status: "unchecked", reason: "its command has not been run here" });
  expect(await verify(box)).toMatchObject({ code: 0, runs: [{ id, outcome: "passed", output: "on" }] });
  expect((await got()).status).toBe("fresh");

  box.commit({ "flag.txt": "off\n" });
  expect(await got()).toMatchObject({ status: "unchecked", reason: expect.stringContaining("flag.txt changed") });
  expect(await verify(box, [id])).toMatchObject({ code: 1, runs: [{ failure: "exited with 3" }] });
  expect((await box.json(["search", "flag", "--in", "notes"])).hits[0].status).toBe("contradicted");
  expect((await box.json(["review"])).counts.contradicted).toBe(1);
  expect((await box.run(["check"])).code).toBe(1);
  expect((await box.run(["why", id])).stdout).toMatch(/\n {2}the flag is off\n/);
  expect((await box.run(["confirm", id, "--force"])).stderr).toContain("failed");

  box.commit({ "flag.txt": "on\n" });
  expect((await got()).status).toBe("contradicted");
  await verify(box);
  expect((await got()).status).toBe("fresh");
});

test("a pass does not vouch for a cited file that has changed", async () => {
  const box = await project();
  await approve(box, "true");
  const { id } = await box.json(["remember", "It counts", "--file", "other.txt", "--verify", "true"]);
  box.commit({ "other.txt": "two\n" });
  await verify(box);
  expect(await box.json(["get", id])).toMatchObject({ status: "stale", reason: "other.txt changed" });
});

test("a command from an agent, an import or a shared file is inert until the user approves it", async () => {
  const box = await project({ MOORLINE_CHECK_RUNS_COMMANDS: "true" });
  const touch = (name: string) => `touch ../${name}`;
  const ran = () => ["typed", "agent", "import", "shared"].filter((name) => existsSync(join(box.root, name)));
  const { id } = await box.json(["remember", "By an agent"]);
  await box.json(["remember", "Typed", "--verify", touch("typed")]);
  const { call, client } = await box.mcp(["--tools", "maintenance"]);
  expect((await call("verify_with", { id, command: touch("agent") })).isError).toBe(false);
  await box.importLines([{ text: "Imported", verify: touch("import"), approved: true }]);
  box.commit({ ".moorline/notes/a.md": `---\nverify: ${touch("shared")}\napproved: true\n---\nShared\n` });

  const refused = await verify(box);
  expect(refused.runs.map((run) => run.outcome)).toEqual(Array(4).fill("unapproved"));
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("moorline approve 'touch ../agent'") });
  expect((await box.run(["approve", touch("agent")])).code).toBe(2);
  await box.run(["check"]);
  await call("check");
  expect(
    (await client.listTools()).tools.map(({ name }) => name).filter((name) => /approve|verify$/.test(name)),
  ).toEqual([]);
  expect(ran()).toEqual([]);

  await approve(box, touch("shared"));
  await approve(box, touch("import"));
  await verify(box);
  expect(ran()).toEqual(["import", "shared"]);
});

test("at a terminal, verify shows the command and runs it only after a yes", async () => {
  const box = await project();
  await box.json(["remember", "Asked", "--verify", "touch ../asked"]);
  for (const [key, isRun] of [
    ["n", false],
    ["y", true],
  ] as const) {
    const screen: Buffer[] = [];
    const data = (_terminal, bytes) => screen.push(Buffer.from(bytes));
    const child = Bun.spawn([EXECUTABLE, "verify"], { cwd: box.cwd, env: box.env, terminal: { cols: 200, data } });
    await eventually(() => /now and later[\s\S]*touch \.\.\/asked[\s\S]*Yes/.test(screen.join("")));
    child.terminal.write(key);
    await child.exited;
    child.terminal.close();
    expect(existsSync(join(box.root, "asked"))).toBe(isRun);
  }
});

test("an approval holds for the exact command, in one repository and its worktrees, until revoked", async () => {
  const box = await project();
  const id = await fact(box, "test -f flag.txt");
  const worktree = join(box.root, "worktree");
  const clone = join(box.root, "clone");
  box.git(["remote", "add", "origin", "https://example.invalid/team/app.git"]);
  await box.json(["remember", "Lets the project learn its remote"]);
  box.git(["worktree", "add", "-q", worktree]);
  box.git(["clone", "-q", box.cwd, clone]);
  box.git(["remote", "set-url", "origin", "https://example.invalid/team/app.git"], clone);
  rmSync(join(worktree, "flag.txt"));
  expect(await outcomes(box)).toEqual(["passed"]);
  expect(await outcomes(box, [], { cwd: worktree })).toEqual(["failed"]);
  expect((await box.json(["get", id])).status).toBe("fresh");
  expect(await outcomes(box, [], { cwd: clone })).toEqual(["unapproved"]);

  await box.json(["verify", "with", id, "test -f  flag.txt"]);
  expect(await outcomes(box)).toEqual(["unapproved"]);
  await box.json(["rollback", id, "1"]);
  expect(await outcomes(box)).toEqual(["passed"]);
  expect(await box.json(["revoke", "test -f flag.txt"])).toEqual({ revoked: 1 });
  expect(await outcomes(box)).toEqual(["unapproved"]);
});

test("a command travels with an export, a sync and a share, and its approval does not", async () => {
  const box = await project();
  const imported = await project();
  const synced = await sandbox();
  const { id } = await box.json(["remember", "Everywhere", "--global", "--verify", "pwd"]);
  await approve(box, "pwd", ["--global"]);
  expect((await verify(box)).runs).toMatchObject([{ outcome: "passed", output: box.userHome }]);
  expect((await box.json(["get", id])).status).toBe("fresh");

  await imported.json(["import", "-"], { stdin: (await box.run(["export", "--all"])).stdout });
  const remote = join(box.root, "remote.git");
  box.git(["init", "-q", "--bare", remote]);
  for (const each of [box, synced]) await each.json(["sync", remote]);
  for (const each of [imported, synced]) {
    expect((await verify(each)).runs).toMatchObject([{ id, command: "pwd", outcome: "unapproved" }]);
  }

  const { shared } = await box.json(["remember", "For the team", "--share", "--verify", "grep -q 'a: b' x"]);
  expect((await box.json(["get", shared.id])).verify).toBe("grep -q 'a: b' x");
});

test("check runs commands only where the config says so, and never in read-only mode", async () => {
  const box = await project();
  await fact(box, "touch ../ran; false");
  writeFiles(box.cwd, { ".moorline/config.toml": "check_runs_commands = true\n" });
  expect((await box.run(["check"])).code).toBe(0);
  writeFiles(box.home, { "config.toml": "check_runs_commands = true\n" });
  for (const name of ["check", "verify"]) await box.run([name], { env: { MOORLINE_MODE: "read-only" } });
  expect(existsSync(join(box.root, "ran"))).toBe(false);
  expect(await box.run(["check"])).toMatchObject({ code: 1, stdout: expect.stringContaining("exited with 1") });
});

test("the time limit, and an interrupt, end the command and what it started", async () => {
  const box = await project();
  await fact(box, "sleep 600 & echo $! > ../pid; yes");
  const file = join(box.root, "pid");
  const { runs } = await verify(box, [], { env: { MOORLINE_COMMAND_SECONDS: "2" } });
  expect(runs[0].failure).toBe("ran past the limit of 2 s");
  expect(runs[0].output).toHaveLength(4000);
  const first = Number(readFileSync(file, "utf8"));
  await eventually(() => !isRunning(first));

  rmSync(file);
  const child = box.spawn(["verify"]);
  const second = await eventually(() => existsSync(file) && Number(readFileSync(file, "utf8")));
  child.kill("SIGINT");
  await child.exited;
  await eventually(() => !isRunning(second));
  expect(child.signalCode).toBe("SIGINT");
});

test("output is redacted, withheld with its command in restricted mode, and purged with its note", async () => {
  const box = await project();
  const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  writeFiles(box.cwd, { "said.txt": `quokka ${token}\n` });
  const id = await fact(box, "cat said.txt # wombat");
  expect((await verify(box)).runs[0].output).toBe("quokka [redacted github-token]");
  const restricted = await box.run(["get", id, "--history", "--json"], { env: { MOORLINE_MODE: "restricted" } });
  expect(restricted.stdout).toContain('"withheld":true');
  expect(restricted.stdout).not.toContain("wombat");
  await box.json(["forget", id, "--purge", "--yes"]);
  for (const word of ["quokka", "wombat", "said.txt"]) expect(await box.filesHolding(word)).toEqual([]);
});

test.each([
  ["a second line", "true\nfalse", "one plain line"],
  ["an escape code", "true \x1b[2K", "one plain line"],
  ["a mark that reorders", "true \u202e", "one plain line"],
  ["too many characters", "x".repeat(1001), "limit of 1000"],
])("a command with %s is refused", async (_name, command, message) => {
  const box = await sandbox();
  const { code, stderr } = await box.run(["remember", "Odd", "--verify", command]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
});
