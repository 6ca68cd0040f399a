import { expect, test } from "bun:test";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import MIGRATION from "../../assets/migrations/016-mend-messages.sql" with { type: "text" };
import { agent, holders, PATIENT, settle } from "../hooks/agent.ts";
import { withStarter } from "../projects/starter.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

const HOUR = 3_600_000;
const RULE = "never amend commits, the mirror rejects them";
const newUser = () => sandbox({ env: PATIENT });
const rules = async (user: Sandbox) => (await user.json(["list", "--kind", "preference"])).entries;
const texts = async (user: Sandbox) => (await rules(user)).map(({ text }) => text);

/** Backfills a conversation for each prompt, the first being the oldest. */
async function history(user: Sandbox, prompts: string[], { cwd = user.cwd, hoursAgo = prompts.length } = {}) {
  for (const [index, prompt] of prompts.entries()) {
    const startedAt = Date.now() - (hoursAgo - index) * HOUR;
    agent(user, "claude", { cwd, startedAt }).transcript.user(prompt).assistant("Done.").save(user.userHome);
  }
  await user.json(["import", "--from", "claude", "--wait"]);
}

test("a rule typed in one client is a learnt preference with its source, and is in the other's brief", async () => {
  const user = await newUser();
  const codex = agent(user, "codex");
  await codex.turn(`Fix the header. And ${RULE}`, "Understood. Always run the linter before you commit.");
  await codex.turn("Always run the linter before you commit.");
  const [rule, ...others] = await rules(user);
  expect(others).toEqual([]);
  expect(rule).toMatchObject({ text: RULE, tags: ["learnt"], session: codex.id });
  const source = await user.json(["get", rule.source.replace("message ", "")]);
  expect(source).toMatchObject({ speaker: "user", created_at: rule.created_at });
  expect(await agent(user, "claude").start()).toMatch(/Rules:\n\[\w{8}\] [\d-]{10} learnt: never amend commits/);
});

test("a subagent's prompt and an imported chat teach nothing", async () => {
  const user = await newUser();
  const parent = agent(user, "claude");
  agent(user, "claude", { parentId: parent.id }).transcript.user(RULE).assistant("Done.").save(user.userHome);
  await user.importLines([{ text: RULE, session: "chat", speaker: "user" }]);
  await parent.turn("Fix the header.");
  expect(user.sql(`SELECT count(*) FROM entries WHERE text = '${RULE}' AND kind = 'message'`)).toEqual([[2]]);
  expect(await rules(user)).toEqual([]);
});

test("repetition strengthens a rule, and the last word replaces it, in whatever order they are read", async () => {
  const user = await newUser();
  await history(user, ["always squash merges"], { hoursAgo: 9 });
  const [first] = await rules(user);
  await history(user, ["we always squash merges"], { hoursAgo: 8 });
  expect(await rules(user)).toMatchObject([{ id: first.id, importance: first.importance + 1 }]);
  await history(user, ["never squash merges"], { hoursAgo: 2 });
  await history(user, ["please always squash merges"], { hoursAgo: 5 });
  expect(await texts(user)).toEqual(["never squash merges"]);
  expect(await user.json(["get", first.id])).toMatchObject({ state: "superseded" });
});

test("a way of asking for a chore becomes a rule in the third conversation, and stays forgotten", async () => {
  const user = await newUser();
  await history(user, [
    "commit and push",
    "commit and push",
    "commit and push",
    "open a draft PR",
    "push, then open a draft PR please",
  ]);
  expect(await texts(user)).toEqual([]);
  await history(user, ["looks good, create a draft PR"]);
  const [habit] = await rules(user);
  expect(habit.text).toBe("Often asked: open a draft PR");
  await user.json(["forget", habit.id, "--purge", "--yes"]);
  await history(user, ["make a draft PR"]);
  expect(await texts(user)).toEqual([]);
});

test("a learnt rule yields to one that the user saved", async () => {
  const user = await newUser();
  await user.json(["remember", "Always squash merges.", "--kind", "preference", "--importance", "1"]);
  await history(user, ["from now on never squash merges", "from now on never commit binaries"]);
  expect(await texts(user)).toContain("Always squash merges.");
  const brief = await agent(user, "claude").start();
  expect(brief).toMatch(/Rules:\n.*Always squash merges.\n.*never commit binaries\nWhere/);
});

test.each([[[]], [["--purge", "--yes"]]])("forget %j is for good", async (flags) => {
  const user = await newUser();
  await history(user, [RULE]);
  await user.json(["forget", (await rules(user))[0].id, ...flags]);
  await history(user, [`Also, ${RULE}`]);
  expect(await rules(user)).toEqual([]);
});

test.each([
  ["message", []],
  ["message", ["--purge"]],
  ["conversation", []],
  ["conversation", ["--purge"]],
])("a rule goes with its %s %j, unless the user made it their own", async (what, flags) => {
  const user = await newUser();
  await history(user, ["Never commit binaries. Never run terraform apply. Always sign release tags."]);
  const named = async (word: string) => (await rules(user)).find(({ text }) => text.includes(word));
  const { source, session } = await named("terraform");
  await user.json(["pin", (await named("binaries")).id]);
  await user.json(["revise", (await named("tags")).id, "Sign tags with the team key."]);
  const target = what === "message" ? [source.replace("message ", "")] : ["--session", session];
  await user.json(["forget", ...target, ...flags, "--yes"]);
  expect((await texts(user)).sort()).toEqual(["Never commit binaries.", "Sign tags with the team key."]);
  expect((await rules(user)).flatMap(({ tags }) => tags)).toEqual([]);
  if (flags.length > 0) expect(await holders(user, "terraform")).toEqual([]);
});

test("a value that is hidden later leaves the rule", async () => {
  const user = await newUser();
  const claude = agent(user, "claude");
  await claude.turn("never put Xk29fjQ1zz in commits");
  expect(await texts(user)).toEqual(["never put Xk29fjQ1zz in commits"]);
  await claude.turn("the db password is Xk29fjQ1zz");
  expect(await texts(user)).toEqual(["never put [redacted secret] in commits"]);
  expect(await holders(user, "Xk29fjQ1zz")).toEqual([]);
});

test("a rule outlasts the retention of its conversation", async () => {
  const user = await newUser();
  await history(user, [RULE], { hoursAgo: 100 });
  await user.json(["config", "set", "retention_days", "1"]);
  await user.json(["import", "--from", "claude", "--wait"]);
  expect(user.sql("SELECT count(*) FROM entries WHERE kind = 'message'")).toEqual([[0]]);
  expect(await texts(user)).toEqual([RULE]);
});

test("a rule is synced only once it is the user's own", async () => {
  const user = await newUser();
  const remote = join(user.root, "memory.git");
  user.git(["init", "-q", "--bare", remote]);
  await history(user, [RULE]);
  expect(await user.json(["sync", remote])).toMatchObject({ sent: 0 });
  await user.json(["remember", RULE, "--kind", "preference"]);
  expect(await rules(user)).toMatchObject([{ tags: [] }]);
  expect(await user.json(["sync", remote])).toMatchObject({ sent: 1 });
});

test("a rule that is stated in two projects is offered as global", async () => {
  const user = await newUser();
  const other = join(user.root, "other");
  mkdirSync(other);
  await history(user, [RULE]);
  const offer = async () => (await user.run(["list", "--kind", "preference"])).stderr;
  expect(await offer()).toBe("");
  await history(user, [RULE], { cwd: other });
  const [, id] = /--global --supersedes (\w+)/.exec(await offer()) ?? [];
  await user.json(["remember", RULE, "--kind", "preference", "--global", "--supersedes", id]);
  expect(await rules(user)).toMatchObject([{ project: null }]);
  expect((await agent(user, "claude", { cwd: other }).start()).match(/(preference|learnt): never/g)).toEqual([
    "preference: never",
  ]);
});

test("a chore brings the rules that govern it, once, and another prompt brings none", async () => {
  const user = await newUser();
  await user.json(["remember", "PR titles start with the ticket.", "--kind", "preference"]);
  await history(user, [RULE, "never deploy on Fridays"]);
  const claude = agent(user, "claude");
  expect(await claude.prompt("rename the helper")).toBe("");
  const forCommit = await claude.prompt("commit this");
  expect(forCommit).toContain(`learnt: ${RULE}`);
  expect(forCommit).not.toMatch(/Fridays|PR titles/);
  const forPullRequest = await claude.prompt("great, ship it as a pull request");
  expect(forPullRequest).toContain("PR titles");
  expect(forPullRequest).not.toMatch(/Fridays|amend/);
});

test("what an agent's instruction files state is not injected for that agent", async () => {
  const user = await newUser();
  await history(user, [RULE, "Fix the header."]);
  writeFiles(user.cwd, { "CLAUDE.md": "# Git\n\n- Never amend a commit: the mirror rejects it.\n" });
  const claude = agent(user, "claude");
  expect((await claude.start()) + (await claude.prompt("commit this"))).not.toContain("amend");
  expect(await agent(user, "codex").start()).toContain("amend");
  writeFiles(user.cwd, {
    "CLAUDE.md": "@docs/git.md\n",
    "docs/git.md": "Never amend a commit: the mirror rejects it.",
  });
  expect(await agent(user, "claude").start()).not.toContain("amend");
});

test("a rebuke invites the agent to save the rule, once, outside the fence", async () => {
  const user = await newUser();
  await settle(user);
  const claude = agent(user, "claude");
  expect(await claude.prompt("no, the other file")).toBe("");
  expect(await claude.prompt("never do that again")).toMatch(/^Moorline: .*`remember`.*$/);
  expect(await claude.prompt("I told you not to")).toBe("");
});

test("the reason for refusing a command is learnt", async () => {
  const user = await newUser();
  const claude = agent(user, "claude");
  await claude.prompt("Tidy the history.");
  const refusal = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:";
  claude.now().tool("Bash", { command: "git commit --amend" }, `${refusal}\n${RULE}`, true);
  await claude.stop("Understood.");
  expect(await texts(user)).toEqual([RULE]);
});

test("an upgrade has rules learnt from the conversations that are already stored", async () => {
  const user = await newUser();
  await history(user, [RULE]);
  user.sql("DELETE FROM entries WHERE kind = 'preference'");
  user.sql("DELETE FROM meta WHERE key = 'rules_read'");
  for (const statement of MIGRATION.trim().split(/;\n/)) user.sql(statement);
  await settle(user);
  expect(await texts(user)).toEqual([RULE]);
});

test("a rule follows its conversation in a split, and is still a learnt one after an export", async () => {
  const user = await withStarter();
  await history(user, ["never deploy on Fridays"], { cwd: user.clone("shop") });
  await history(user, [RULE], { cwd: user.clone("clinic") });
  await user.runIn("clinic", "project", "split");
  expect(await user.notesIn("clinic")).toEqual([RULE]);
  expect(await user.notesIn("shop")).toEqual(["never deploy on Fridays"]);

  const file = join(user.root, "all.jsonl");
  await Bun.write(file, (await user.run(["export", "--all"])).stdout);
  const other = await newUser();
  await other.json(["import", file, "--wait"]);
  expect((await other.json(["list", "--all-projects", "--tag", "learnt"])).total).toBe(2);
});
