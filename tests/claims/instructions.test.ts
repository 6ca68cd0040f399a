import { expect, test } from "bun:test";
import { existsSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { agent, PATIENT, settle } from "../hooks/agent.ts";
import { sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";
import { project, RETRY } from "./project.ts";

const OLD = { "src/old.ts": "export const old = 1;\n" };
const ON_OLD = "Settings are read in `src/old.ts`.\n";

async function check(box, args: string[] = [], options = {}) {
  const { stdout, stderr, code } = await box.run(["check", "--docs", "--json", ...args], options);
  if (!stdout) throw new Error(stderr);
  const report = JSON.parse(stdout);
  return { ...report, code, stderr, places: report.findings.map(({ path, line }) => `${path}:${line}`) };
}

test("a line is judged from the commit that wrote it, with no store, and the commit that broke it is named", async () => {
  const text =
    "# Notes\n\nRetries wait, and the wait is\ncapped by `backoff()`. We spread them with `jitter()`.\n\nSee `never/was.ts`.\n";
  const box = await project({ "src/retry.ts": RETRY, "AGENTS.md": text });
  const written = box.git(["rev-parse", "HEAD"]);
  expect(await check(box)).toMatchObject({ ok: true, code: 0, findings: [], files: ["AGENTS.md"] });

  box.commit({ "src/retry.ts": `// Waiting.\n${RETRY}` });
  const without = RETRY.slice(RETRY.indexOf("export function jitter"));
  box.commit({ "src/retry.ts": without });
  const broke = box.git(["rev-parse", "HEAD"]);
  // Neither a later edit of the code nor a new indent of the line hides it.
  for (const step of [1, 2, 3]) box.commit({ "src/retry.ts": without.replace("ms *", `${step} * ms *`) });
  box.commit({ "AGENTS.md": text.replace("capped", "  capped") });
  const reason = "backoff is gone from src/retry.ts";
  expect(await check(box)).toMatchObject({
    code: 1,
    findings: [
      { path: "AGENTS.md", line: 4, status: "contradicted", reason, written_in: written, broken_by: { commit: broke } },
    ],
  });
  const { stdout } = await box.run(["check", "--docs"]);
  expect(stdout).toStartWith(`AGENTS.md:4 CONTRADICTED: ${reason}\n`);
  expect(stdout).toContain(`Broken by ${broke.slice(0, 8)}`);
  expect((await check(box, ["--max-contradicted", "1"])).code).toBe(0);
  expect(existsSync(box.home)).toBe(false);
  expect(await box.json(["check"])).toMatchObject({ ok: true, notes: 0 });
});

/** The reason for each line of an AGENTS.md, once the code has changed from `before` to `after`. */
async function reasonsFor(lines: string[], before: object, after: object) {
  const box = await project({ ...before, "AGENTS.md": lines.join("\n\n") });
  for (const [path, text] of Object.entries(after)) if (text === null) box.remove(path);
  box.commit(Object.fromEntries(Object.entries(after).filter(([, text]) => text !== null)));
  const { findings } = await check(box);
  return Object.fromEntries(
    lines.map((line, at) => [line, findings.find((each) => Math.ceil(each.line / 2) === at + 1)?.reason]),
  );
}

test("values, scripts, variables, flags, packages and versions are checked", async () => {
  const code = (tries, variable, flag) =>
    `const MAX_TRIES = ${tries};\n\nexport function retry(job) {\n  for (let n = 0; n < MAX_TRIES; n++) job();\n}\n\n` +
    `export const token = process.env.${variable};\nprogram.option("${flag}");\n`;
  const expected = {
    "The timeout in config.yml is 30 seconds.": "timeout in config.yml is now 90, was 30",
    "The dev server listens on port 3000.": "port in config.yml is now 8080, was 3000",
    "`retry` tries 3 times.": expect.stringMatching(/MAX_TRIES in src\/app.ts.* is now 5, was 3/),
    "`MAX_TRIES` is 3.": expect.stringContaining("MAX_TRIES in src/app.ts is now 5, was 3"),
    "Run `npm run lint` first.": "lint in package.json was renamed to check",
    "Set `SHOP_TOKEN` before you start.": expect.stringContaining("SHOP_TOKEN"),
    "Pass `--dry-run` to preview.": expect.stringContaining("--dry-run"),
    "The pool is sized by `max_clients`.": "max_clients is gone from config.yml",
    "We use moment for dates.": "package.json no longer has moment",
    "The page is built on React 18.": "react in package.json is now ^19.0.0, was 18",
    "`retry` runs a job again.": undefined,
    "Prefer `useId` (React 18) to counters.": undefined,
    "Code may use React 18 features.": undefined,
  };
  const before = {
    "config.yml": "max_clients: 4\ntimeout: 30\ndev_server:\n  port: 3000\n",
    "src/app.ts": code(3, "SHOP_TOKEN", "--dry-run"),
    "package.json": JSON.stringify({
      scripts: { lint: "biome check" },
      dependencies: { moment: "2", react: "^18.2.0" },
    }),
  };
  const after = {
    "config.yml": "timeout: 90\ndev_server:\n  port: 8080\n",
    "src/app.ts": code(5, "STORE_KEY", "--preview"),
    "package.json": JSON.stringify({ scripts: { check: "biome check" }, dependencies: { react: "^19.0.0" } }),
  };
  expect(await reasonsFor(Object.keys(expected), before, after)).toEqual(expected);
});

test("what a line does not rely on may go", async () => {
  const expected = {
    "Buttons are in `Field.tsx`, which has `useField()`.": "src/Field.tsx is gone",
    "Name files in PascalCase (e.g., `Field.tsx`).": undefined,
    "Never call `useField()` in a loop.": undefined,
    "If `src/Field.tsx` exists, read it.": undefined,
    "With `package-lock.json`, use npm.": undefined,
    "Read `app/main.py`.": "app/main.py is gone",
    "You know the shop.md ordering system.": undefined,
    "Read the shop.md file.": "shop.md is gone",
    "Use sync with care.": undefined,
    "Run `PR_NUM=$(gh pr view)` first.": undefined,
    "| Standard | 5 |": undefined,
    "Note whether the form sets `validateOnBlur`.": undefined,
    "Report line_start for each issue.": undefined,
    "Write it in TypeScript.": undefined,
    "Open Chrome DevTools.": undefined,
    "Get the commit with `gh pr view --json headRefOid`.": undefined,
    "The client is `api/client.ts`.": undefined,
    "Run `bun link` once.": undefined,
    "Save and sync the description.": undefined,
    "Start at `main.py`.": undefined,
    "## 0.2 Version": undefined,
    "```sh\nmkdir -p src/plans/\n```": undefined,
  };
  const gone = {
    "src/Field.tsx": 'export function useField() {\n  log("DevTools", form.validateOnBlur);\n}\n',
    "app/main.py": "class Issue:\n    line_start = 0\n",
    "shop.md": "Ordering.\n",
    "scripts/pr.sh": "PR_NUM=$(gh pr view)\n",
    "actions.yml": "standard: 5\ntitle: TypeScript\n",
    "src/plans/a.md": "A plan.\n",
    "api/client.ts": "export const client = 1;\n",
    "package-lock.json": "{}",
    ".github/workflows/pr.yml": "run: gh pr view --json headRefOid\n",
    "package.json": JSON.stringify({ version: "0.2", scripts: { link: "bun link" }, dependencies: { sync: "1" } }),
  };
  const after = Object.fromEntries(Object.keys(gone).map((path) => [path, null]));
  const manifest = JSON.stringify({ version: "0.9" });
  const reasons = await reasonsFor(Object.keys(expected), gone, {
    ...after,
    "package.json": manifest,
    ".gitignore": "api/\n",
    "actions.yml": "standard: 6\n",
    "app/src/main.py": "sync()\n",
  });
  expect(reasons).toEqual(expected);
});

test("the commit that broke a line is found on a branch that has been merged", async () => {
  const box = await project({ "README.md": "A shop.\n" });
  box.git(["checkout", "-qb", "side"]);
  box.commit({ ...OLD, "AGENTS.md": ON_OLD });
  box.git(["checkout", "-q", "-"]);
  box.commit({ "README.md": "A big shop.\n" });
  box.git(["checkout", "-q", "side"]);
  box.remove("src/old.ts");
  box.commit({});
  const commit = box.git(["rev-parse", "HEAD"]);
  box.git(["checkout", "-q", "-"]);
  box.git(["merge", "-q", "--no-ff", "-m", "Merge", "side"]);
  expect((await check(box)).findings).toMatchObject([{ broken_by: { commit } }]);
});

test("every agent's files are found once, with their imports, and nothing outside the repository is read", async () => {
  const found = [
    "AGENTS.md",
    "CLAUDE.local.md",
    "GEMINI.md",
    ".cursorrules",
    "web/CLAUDE.md",
    "docs/imported.md",
    ".cursor/rules/a.mdc",
    ".github/copilot-instructions.md",
    ".github/instructions/a.instructions.md",
    ".claude/skills/a/SKILL.md",
    ".agents/skills/b/SKILL.md",
  ];
  const others = ["README.md", "tests/fixtures/AGENTS.md", "archive/AGENTS.md", "skills/for-users/SKILL.md"];
  const box = await project({
    ...OLD,
    ...Object.fromEntries([...found, ...others].map((path) => [path, ON_OLD])),
    "web/CLAUDE.md": `${ON_OLD}Read @../docs/imported.md and @../../outside.md\n`,
    ".gitignore": "CLAUDE.local.md\n",
  });
  writeFiles(box.root, { "outside.md": ON_OLD });
  symlinkSync("AGENTS.md", join(box.cwd, "CLAUDE.md"));
  symlinkSync("../../outside.md", join(box.cwd, "web/AGENTS.md"));
  const later = Date.now() / 1000 + 5;
  utimesSync(join(box.cwd, "CLAUDE.local.md"), later, later);
  box.remove("src/old.ts");
  const { places, findings } = await check(box);
  expect(places.toSorted()).toEqual(found.map((path) => `${path}:1`).sort());
  expect(findings[0].broken_by).toBeNull();
  expect((await check(box, ["../README.md", "../docs"], { cwd: join(box.cwd, "web") })).places).toEqual([
    "README.md:1",
    "docs/imported.md:1",
  ]);
});

test("a path is read from its file's folder, its heading, its list and its tree", async () => {
  const text = [
    "Start at `index.ts`.",
    "## Jobs (`jobs/`)",
    "- `index.ts` lists them",
    "- `mail/`",
    "  - `index.ts` sends",
    "## Layout",
    "```",
    "the-project/",
    "├── index.ts",
    "└── jobs/",
    "    └── index.ts",
    "```",
    "```sh",
    "cd jobs/mail && sh ./send.sh",
    "```",
  ];
  const files = ["index.ts", "web/index.ts", "web/jobs/index.ts", "web/jobs/mail/index.ts", "web/jobs/mail/send.sh"];
  const box = await project({
    ...Object.fromEntries(files.map((path) => [path, path])),
    "web/AGENTS.md": text.join("\n"),
  });
  const linesWithout = async (path: string) => {
    box.remove(path);
    const { findings } = await check(box);
    box.git(["checkout", "."]);
    return findings.map(({ line }) => line);
  };
  const lines = [];
  for (const path of files) lines.push(await linesWithout(path));
  expect(lines).toEqual([[], [1, 9], [3, 11], [5], [14]]);
});

test("lines keep their history under CRLF, a byte order mark and edits that are not committed", async () => {
  const box = await project({ ...OLD, "AGENTS.md": `# Notes\n${ON_OLD}\n${ON_OLD.replace("Settings", "Flags")}` });
  box.remove("src/old.ts");
  box.commit({});
  const saved = readFileSync(join(box.cwd, "AGENTS.md"), "utf8");
  box.write({
    "AGENTS.md": `\uFEFF${saved.replace("\n\n", "\n\nNew, on `src/old.ts`.\n\n").replaceAll("\n", "\r\n")}`,
  });
  expect((await check(box)).places).toEqual(["AGENTS.md:2", "AGENTS.md:6"]);
  box.commit({});
  expect((await check(box)).places).toEqual(["AGENTS.md:2", "AGENTS.md:6"]);
});

test("the agents' memory of this project is checked from the day that it was saved", async () => {
  const box = await sandbox({ env: { GIT_COMMITTER_DATE: "2024-01-01T00:00:00Z" } });
  box.commit(OLD);
  box.env.GIT_COMMITTER_DATE = "2024-06-01T00:00:00Z";
  box.git(["rm", "-q", "src/old.ts"]);
  box.commit({});
  const group = (folder: string) => `# Task Group: a\napplies_to: cwd=${folder}\n\n${ON_OLD}`;
  const own = `.claude/projects/${box.cwd.replace(/[^a-z\d]/gi, "-")}/memory/settings.md`;
  const files = {
    [own]: `---\nname: settings\n---\n${ON_OLD}`,
    ".claude/projects/-other/memory/settings.md": ON_OLD,
    ".codex/memories/MEMORY.md": group("/other") + group(box.cwd),
  };
  writeFiles(box.userHome, files);
  for (const path of Object.keys(files))
    utimesSync(join(box.userHome, path), new Date("2024-03-01"), new Date("2024-03-01"));
  expect((await check(box)).places).toEqual([
    `${box.userHome}/${own}:4`,
    `${box.userHome}/.codex/memories/MEMORY.md:8`,
  ]);
});

test("a shallow clone says what it lacks", async () => {
  const box = await project({ ...OLD, "AGENTS.md": ON_OLD });
  box.remove("src/old.ts");
  box.commit({});
  const cwd = join(box.root, "shallow");
  box.git(["clone", "-q", "--depth", "1", `file://${box.cwd}`, cwd]);
  const shallow = await check(box, [], { cwd });
  expect(shallow).toMatchObject({ code: 0, findings: [], without_history: 1 });
  expect(shallow.stderr).toContain("git fetch --unshallow");
  box.git(["fetch", "-q", "--unshallow"], cwd);
  expect(await check(box, [], { cwd })).toMatchObject({ code: 1, without_history: 0, stderr: "" });
});

test("a repository with no commit lacks no history", async () => {
  const box = await sandbox();
  box.git(["init", "-q"]);
  writeFiles(box.cwd, { "AGENTS.md": ON_OLD });
  expect(await check(box)).toMatchObject({ code: 0, statements: 1, without_history: 0, stderr: "" });
});

test("what a sparse checkout leaves out is not gone", async () => {
  const text = `Run \`make lint\`.\n\nSee \`lib/a.ts\`.\n\n${ON_OLD}`;
  const box = await project({ ...OLD, "lib/a.ts": "a", Makefile: "lint:\n\ttrue\n", "AGENTS.md": text });
  box.remove("src/old.ts");
  box.commit({ Makefile: "include lib/lint.mk\n", "lib/lint.mk": "lint:\n\ttrue\n" });
  box.git(["sparse-checkout", "set", "docs"]);
  expect((await check(box)).places).toEqual(["AGENTS.md:5"]);
});

test("a partial clone that lacks only large files is checked in full", async () => {
  const box = await project({ ...OLD, "AGENTS.md": "# Notes\n", "data.txt": "row\n".repeat(2000) });
  box.commit({
    "AGENTS.md": `# Notes\n\n${ON_OLD.replace(".\n", ", and nowhere else in the whole of the project.\n")}`,
    "data.txt": "none\n",
  });
  box.remove("src/old.ts");
  box.commit({});
  box.git(["config", "uploadpack.allowFilter", "true"]);
  const cwd = join(box.root, "partial");
  box.git(["clone", "-q", "--filter=blob:limit=1k", `file://${box.cwd}`, cwd]);
  expect(await check(box, [], { cwd })).toMatchObject({ places: ["AGENTS.md:3"], without_history: 0 });
});

test("GitHub Actions gets annotations, which a document cannot forge", async () => {
  const box = await project({ ...OLD, "a,b: c/AGENTS.md": `::error::x ##[error]y \x1b[2J ${ON_OLD}` });
  box.remove("src/old.ts");
  box.git(["commit", "-qam", "Drop 100%0A of it"]);
  const env = { GITHUB_ACTIONS: "true" };
  const { stdout } = await box.run(["check", "--docs"], { env });
  expect(stdout.split("\n").filter((line) => /^\s*::|##\[/.test(line) || line.includes("\x1b"))).toEqual([
    expect.stringMatching(
      /^::error file=a%2Cb%3A c\/AGENTS.md,line=1,title=[\w ]+::src\/old.ts is gone\. Broken by .* 100%250A of it$/,
    ),
  ]);
  expect((await check(box, [], { env })).code).toBe(1);
});

test("no program that the repository's config names is run", async () => {
  const box = await project({ ...OLD, "AGENTS.md": ON_OLD, ".gitattributes": "* filter=x diff=x\n" });
  box.remove("src/old.ts");
  box.commit({});
  const mark = join(box.root, "ran");
  for (const key of ["filter.x.clean", "diff.x.textconv", "diff.x.command"])
    box.git(["config", key, `touch ${mark}; cat`]);
  box.git(["config", "blame.ignoreRevsFile", "missing"]);
  box.write({ "AGENTS.md": `${ON_OLD}\nMore.\n` });
  expect((await check(box)).places).toEqual(["AGENTS.md:1"]);
  expect(existsSync(mark)).toBe(false);
});

test("a wrong call names its cause", async () => {
  const box = await project({ "wide.md": "a\0b\0" });
  const errorOf = async (args: string[], options = {}) => {
    const { code, stderr } = await box.run(["check", ...args], options);
    return `${code} ${stderr}`;
  };
  expect(await errorOf(["a.md"])).toMatch(/^2 .*goes with --docs/);
  expect(await errorOf(["--docs", "--llm"])).toMatch(/^2 .*--llm is for notes/);
  expect(await errorOf(["--docs", "a.md"])).toMatch(/^1 .*There is no .*a\.md/);
  expect(await errorOf(["--docs", "wide.md"])).toMatch(/^1 .*UTF-8/);
  expect(await errorOf(["--docs"], { cwd: box.userHome })).toMatch(/^1 .*Run this in a repository/);
  expect(await box.run(["check", "--docs"])).toMatchObject({ code: 0, stdout: expect.stringContaining("Found no") });
});

test("setup shows the findings, and the brief the worst three that its agent reads and that still stand", async () => {
  const names = ["a", "b", "c", "d", "e"];
  const lines = names.map((name) => `- Read \`lib/${name}.ts\`.\n`);
  const box = await project({
    ...Object.fromEntries(names.map((name) => [`lib/${name}.ts`, name])),
    "lib/kept.ts": "kept",
    "AGENTS.md": lines.slice(0, 4).join(""),
    ".cursorrules": lines[4],
  });
  Object.assign(box.env, PATIENT);
  for (const name of names) box.remove(`lib/${name}.ts`);
  box.commit({});
  const { stderr, code } = await box.run(["setup", "--yes", "--no-model", "--client", "none"]);
  expect([code, stderr]).toEqual([
    0,
    expect.stringMatching(/AGENTS.md:1 CONTRADICTED.*5 outdated instruction lines +moorline check --docs/s),
  ]);

  const warnings = async () => (await agent(box, "claude").start()).match(/^\S+:\d+: .*/gm) ?? [];
  expect(await warnings()).toEqual(["a", "b", "c"].map((name, at) => `AGENTS.md:${at + 1}: lib/${name}.ts is gone`));
  await settle(box);
  box.write({ "AGENTS.md": lines.slice(1, 4).join(""), "lib/b.ts": "back" });
  expect(await warnings()).toEqual(["AGENTS.md:2: lib/c.ts is gone", "AGENTS.md:3: lib/d.ts is gone"]);
});

test("the worker checks again after a commit, for the next brief", async () => {
  const box = await project({ ...OLD, "CLAUDE.md": ON_OLD });
  Object.assign(box.env, PATIENT);
  await box.save("Releases go out on Tuesdays.");
  const first = agent(box, "claude");
  expect(await first.start()).not.toContain("CLAUDE.md");
  await settle(box);
  box.remove("src/old.ts");
  box.commit({});
  await first.turn("Tidy up.");
  expect(await agent(box, "claude").start()).toContain("instruction files:\nCLAUDE.md:1: src/old.ts is gone");
  expect(await agent(box, "codex").start()).not.toContain("CLAUDE.md");
});
