import { expect, test } from "bun:test";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { editsIn } from "../../src/agents/transcripts/edits.ts";
import { CopilotTranscript } from "../agents/samples/copilot.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";
import { ClaudeTranscript, CodexTranscript } from "../support/transcripts.ts";

const HOUR = 3_600_000;
const HEAD = "export function total(cents: number) {";
const OLD = "  return Math.round(cents * RATE);";
const NEW = "  return Math.floor(cents * RATE + 0.5);";
const REASON = "The totals were off because Math.round treats negative cents differently from the bank.";
const file = (...body: string[]) => `${[HEAD, ...body, "}"].join("\n")}\n`;

const claude = (box: Sandbox, hoursAgo = 1, options = {}) =>
  new ClaudeTranscript({ cwd: box.cwd, startedAt: Date.now() - hoursAgo * HOUR, ...options });
const change = (talk: ClaudeTranscript, path = "src/tax.ts", before = OLD, after = NEW) => ({
  file_path: join(talk.cwd, path),
  old_string: `${HEAD}\n${before}`,
  new_string: `${HEAD}\n${after}`,
});
const edit = (talk: ClaudeTranscript, ...more: string[]) => talk.tool("Edit", change(talk, ...more), "Updated.");
const write = (talk: ClaudeTranscript, content: string) =>
  talk.tool("Write", { file_path: join(talk.cwd, "src/tax.ts"), content }, "Written.");

async function record(box: Sandbox, ...talks) {
  for (const talk of talks) talk.save(box.userHome);
  for (const client of new Set(talks.map(({ client = "copilot" }) => client)))
    await box.json(["import", "--from", client]);
}

async function found(box: Sandbox, target: string) {
  return (await box.json(["why", target])).exchanges.map(({ request, evidence }) => [request?.text, evidence]);
}

function commitAt(box: Sandbox, hoursAgo: number, files: Record<string, string>) {
  const date = new Date(Date.now() - hoursAgo * HOUR).toISOString();
  Object.assign(box.env, { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
  box.commit(files);
}

test("a line leads to its commit, the exchange that wrote it and the reason, for a person and an agent", async () => {
  const box = await sandbox();
  commitAt(box, 9, { "src/tax.ts": file(OLD) });
  const talk = claude(box).user("What does the tax module export?").assistant("Only one function, for totals.");
  edit(talk.user("Fix the rounding in invoices.").assistant(REASON)).assistant("All 12 tests pass.");
  talk.user("Thanks, now the readme.").assistant("The readme was stale because nobody reads it, so I rewrote it.");
  commitAt(box, 0, { "src/tax.ts": file(NEW) });
  await record(box, talk);

  const answer = await box.json(["why", "src/tax.ts:2"]);
  expect(answer.commits).toMatchObject([{ commit: box.git(["rev-parse", "HEAD"]), subject: "Change src/tax.ts" }]);
  expect(answer.exchanges).toMatchObject([
    {
      session: talk.id,
      certain: true,
      request: { text: "Fix the rounding in invoices." },
      reasons: [{ text: REASON }],
    },
  ]);
  const { stdout } = await box.run(["why", "tax.ts:2:10"], { cwd: join(box.cwd, "src") });
  expect(stdout).toContain(`Written by Claude Code`);
  const { text } = await (await box.mcp()).call("code", { action: "why", target: "tax.ts#L2" });
  expect(text).toStartWith("<moorline-memory");
  expect(text).toContain(stdout.trim());
  // The first line was only the edit's context.
  expect((await box.run(["why", "src/tax.ts:1"])).stdout).toContain("No recorded conversation is known");
  expect(await box.json(["why", "src/tax.ts"])).toMatchObject({ exchanges: [{ lines: [2] }], untraced_lines: 2 });

  await box.json(["forget", "--session", talk.id, "--yes"]);
  expect(await found(box, "src/tax.ts:2")).toEqual([]);
});

test("an edit that failed, was refused, came after the commit or was to a namesake wrote nothing", async () => {
  const box = await sandbox();
  commitAt(box, 2, { "src/tax.ts": file(NEW), "lib/src/tax.ts": file(NEW) });
  const [failed, refused] = [claude(box, 3).user("failed"), claude(box, 3).user("refused")];
  failed.tool("Edit", change(failed), "<tool_use_error>Not found.</tool_use_error>", true);
  refused.refused("Edit", change(refused));
  await record(
    box,
    failed,
    refused,
    edit(claude(box, 1).user("later")),
    edit(claude(box, 3).user("lib"), "lib/src/tax.ts"),
  );
  expect(await found(box, "src/tax.ts:2")).toEqual([]);
  expect(await found(box, "lib/src/tax.ts:2")).toEqual([["lib", "added"]]);
});

test("a line is followed through a squash, a rename, a formatter and a removed worktree", async () => {
  const box = await sandbox();
  const gone = join(box.cwd, ".worktrees/fix");
  const first = write(claude(box, 5).user("Add totals."), file(OLD));
  commitAt(box, 1, { "src/tax.ts": file(NEW) });
  box.git(["mv", "src/tax.ts", "src/vat.ts"]);
  commitAt(box, 0, {});
  await record(box, first, edit(claude(box, 3, { cwd: gone }).user("Fix rounding.")));
  expect(await found(box, "src/vat.ts:1")).toEqual([["Add totals.", "added"]]);
  expect(await found(box, "src/vat.ts:2")).toEqual([["Fix rounding.", "added"]]);

  const reflowed = file("\treturn Math.floor(", "\t\tcents * RATE + 0.5,", "\t)");
  writeFiles(box.cwd, { "src/tax.ts": `\ufeff${reflowed.replaceAll("\n", "\r\n")}` });
  expect(await found(box, "src/tax.ts:3")).toEqual([["Fix rounding.", "added"]]);
  expect((await box.run(["why", "src/tax.ts:3"])).stdout).toContain("Not committed yet.");
});

test("weaker evidence is never called certain", async () => {
  const long = Array.from({ length: 900 }, (_, index) => `  const amount${index} = convert(${index});`);
  const scenes = {
    repeated: (box) => [file(NEW), 2, edit(claude(box, 3).user("first")), edit(claude(box, 2).user("this"))],
    rewritten: (box) => {
      const talk = claude(box).user("this");
      return [file(NEW), 2, write(talk.tool("Read", { file_path: join(box.cwd, "src/tax.ts") }, "…"), file(NEW))];
    },
    similar: (box) => {
      const talk = claude(box).user("this");
      talk.tool("Edit", { ...change(talk), old_string: "retry();", new_string: "return null;" }, "Updated.");
      return [file("return null;", NEW, "return null;"), 2, talk];
    },
    moved: (box) => [file(NEW), 2, edit(claude(box).user("this"), "old/tax.ts")],
    cut: (box) => [file(...long), 900, write(claude(box).user("this"), file(...long))],
    committed: (box) => {
      const talk = claude(box).user("this").command("./rewrite.sh");
      return [file(NEW), 2, talk.command("git commit -qam 'Change src/tax.ts'")];
    },
  };
  for (const [evidence, scene] of Object.entries(scenes)) {
    const box = await sandbox();
    const [text, line, ...talks] = scene(box);
    box.commit({ "src/tax.ts": text });
    await record(box, ...talks);
    expect(await found(box, `src/tax.ts:${line}`)).toEqual([["this", evidence]]);
    expect((await box.run(["why", `src/tax.ts:${line}`])).stdout).toMatch(/^(Probably|Possibly) written by/m);
    if (evidence === "cut") expect(await found(box, "src/tax.ts:400")).toEqual([["this", "added"]]);
  }
});

test("patches, shell commands and subagents are traced too, also outside git", async () => {
  const box = await sandbox();
  const names = ["codex", "copilot", "shell", "delegated"];
  writeFiles(box.cwd, Object.fromEntries(names.map((name) => [`${name}.ts`, file(NEW)])));
  const diff = `@@\n ${HEAD}\n-${OLD}\n+${NEW}\n`;
  const changes = { [join(box.cwd, "codex.ts")]: { type: "update", unified_diff: diff } };
  const parent = claude(box, 2).user("delegated");
  await record(
    box,
    new CodexTranscript({ cwd: box.cwd, meta: { source: "cli" } }).user("codex").item("FileChange", { changes }),
    new CopilotTranscript({ cwd: box.cwd })
      .user("copilot")
      .tool("apply_patch", `*** Begin Patch\n*** Update File: copilot.ts\n${diff}*** End Patch`, "Modified."),
    claude(box)
      .user("shell")
      .command(`cat > shell.ts <<'END'\n${file(NEW)}END\nbun test`, "1 fail", 1),
    parent,
    edit(claude(box, 1, { parentId: parent.id }).user("Change the rounding."), "delegated.ts"),
  );
  for (const name of names) expect(await found(box, `${name}.ts:2`)).toEqual([[name, "added"]]);
  expect(await box.json(["why", "delegated.ts:2"])).toMatchObject({
    uncommitted_lines: null,
    exchanges: [{ session: parent.id }],
  });
});

test("after a bare yes, the reason comes from what was agreed to", async () => {
  const box = await sandbox();
  box.commit({ "src/tax.ts": file(NEW) });
  await record(box, edit(claude(box).user("Why are totals off?").assistant(REASON).user("yes")).assistant("Done."));
  expect((await box.json(["why", "src/tax.ts:2"])).exchanges[0].reasons).toMatchObject([{ text: REASON }]);
});

test("a target that cannot be traced gets its cause, and nothing outside the checkout is read", async () => {
  const box = await sandbox();
  box.commit({ "a/x.ts": "1\n", "b/x.ts": "1\n", ".env": "KEY=1\n", "logo.png": "\0", "-x": "\x1b[2Jone\n" });
  writeFileSync(join(box.root, "outside.txt"), "private\n");
  symlinkSync(join(box.root, "outside.txt"), join(box.cwd, "link.txt"));
  const causes = {
    "x.ts": "ends 2 paths",
    "a/x.ts:2": "has 1 line",
    "a/x.ts:0": "has 1 line",
    "a/": "is not a file",
    "gone.ts:1": "is not a file",
    "../outside.txt:1": "is not a file",
    "link.txt:1": "is not a file",
    ".env:1": "secret file",
    "logo.png": "binary",
    abcdef: "No entry has the id",
  };
  for (const [target, cause] of Object.entries(causes)) {
    expect(await box.run(["why", target])).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  }
  const { call } = await box.mcp();
  expect((await call("code", { action: "why", target: "outside.txt:1", project: box.root })).text).not.toContain(
    "private",
  );
  expect((await box.run(["why", "./-x:1"])).stdout).toStartWith("-x:1 one\nCommit");
});

test("every way to state an edit gives the same lines", () => {
  const lines = fc.uniqueArray(fc.stringMatching(/^[a-z][a-z(){}=+-]{0,12}$/), { minLength: 3, maxLength: 8 });
  const check = ([kept, removed, ...added]: string[]) => {
    const [before, after] = [`${kept}\n${removed}`, [kept, ...added].join("\n")];
    const diff = [` ${kept}`, `-${removed}`, ...added.map((line) => `+${line}`)].join("\n");
    const inputs = [
      { file_path: "a", old_string: before, new_string: after },
      { path: "a", edits: [{ oldText: before, newText: after }] },
      { paths: ["a"], content: { oldString: before, newString: after } },
      { replacements: [{ filePath: "a", oldString: before, newString: after }] },
      { path: "a", unified_diff: diff },
      { input: `*** Begin Patch\n*** Update File: a\n${diff}\n*** End Patch` },
    ];
    const expected = [{ text: kept, isAdded: false }, ...added.map((text) => ({ text, isAdded: true }))];
    for (const input of inputs) {
      const edits = editsIn(input).map(({ path, lines }) => [path, lines.filter(({ text }) => text)]);
      expect(edits).toEqual([["a", expected]]);
    }
  };
  fc.assert(fc.property(lines, check), { seed: 1, numRuns: 60 });
  const anyInput = fc.dictionary(
    fc.constantFrom("path", "paths", "edits", "content", "command", "patch"),
    fc.jsonValue(),
  );
  fc.assert(
    fc.property(anyInput, (input) => Array.isArray(editsIn(input))),
    { seed: 1, numRuns: 200 },
  );
});
