import { expect, test } from "bun:test";
import { join } from "node:path";
import { DAY_MS } from "../../src/base/time.ts";
import { holders, PATIENT } from "../hooks/agent.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";
import { ClaudeTranscript, CodexTranscript } from "../support/transcripts.ts";

const ORIGIN = "git@example.invalid:team/shop.git";
const IN_SESSIONS = ["--in", "sessions"];

async function newUser() {
  const user = await sandbox({ env: PATIENT });
  user.commit({ "a.txt": "a" });
  user.git(["remote", "add", "origin", ORIGIN]);
  return user;
}

const projects = (user: Sandbox) => user.sql("SELECT name FROM projects ORDER BY name").flat();

function inRemovedWorktree(user: Sandbox) {
  const meta = { git: { repository_url: "https://me:Xk29fjQ1zz@example.invalid/team/shop" } };
  new CodexTranscript({ cwd: join(user.root, "trees/a1"), meta }).user("About the okapi.").save(user.userHome);
}

test.each([true, false])("a removed worktree joins the project of its remote (known before: %p)", async (isKnown) => {
  const user = await newUser();
  if (isKnown) await user.json(["remember", "A note."]);
  inRemovedWorktree(user);
  await user.json(["import", "--from", "codex"], { cwd: user.userHome });
  expect(await user.found("okapi", IN_SESSIONS)).toContain("About the okapi.");
  expect(projects(user)).toHaveLength(1);
  expect(await holders(user, "Xk29fjQ1zz")).toEqual([]);
});

test("a removed worktree of a project that is switched off is left out", async () => {
  const user = await newUser();
  await user.json(["remember", "A note."]);
  writeFiles(user.home, { "config.toml": "[projects.project]\ndisable = true" });
  inRemovedWorktree(user);
  expect(await user.json(["import", "--from", "codex"], { cwd: user.userHome })).toMatchObject({ left_out: 1 });
});

test("a push names the remote for every conversation in its folder, but not one from another folder", async () => {
  const user = await newUser();
  await user.json(["remember", "A note."]);
  const talk = (folder: string, text: string) =>
    new ClaudeTranscript({ cwd: join(user.root, folder), startedAt: Date.now() - DAY_MS }).user(text);
  talk("oslo", "Plan the okapi.").save(user.userHome);
  await user.json(["import", "--from", "claude"]);
  talk("oslo", "Push the okapi.").command("git push -u origin HEAD", `To ${ORIGIN}\n`).save(user.userHome);
  talk("lima", "Another okapi.").command("cd ../shop && git push", `To ${ORIGIN}\n`).save(user.userHome);
  await user.json(["import", "--from", "claude", "--wait"]);
  expect(projects(user)).toEqual(["lima", "project"]);
  expect(await user.found("okapi", IN_SESSIONS)).toContain("Plan the okapi.");
});

function movingTo(user: Sandbox, folder: string) {
  const built = new ClaudeTranscript({ cwd: user.cwd }).user("First the okapi.");
  Object.assign(built, { cwd: folder }).user("Then the narwhal.").save(user.userHome);
  return user.json(["import", "--from", "claude"]);
}

test("work after moving into another repository is found there", async () => {
  const user = await newUser();
  const other = user.commit({ "src/b.txt": "b" }, join(user.root, "other"));
  await movingTo(user, join(other, "src"));
  expect(await user.found("okapi narwhal", IN_SESSIONS, { cwd: other })).toEqual(["Then the narwhal."]);
  expect(await user.found("okapi narwhal", IN_SESSIONS)).toContain("First the okapi.");
});

test.each([
  ["a repository inside its own", "project/vendor", ""],
  ["a project that is switched off", "other", "[projects.other]\ndisable = true"],
])("work in %s stays with the conversation", async (_name, folder, config) => {
  const user = await newUser();
  writeFiles(user.home, { "config.toml": config });
  await movingTo(user, user.commit({ "b.txt": "b" }, join(user.root, folder)));
  expect(await user.found("narwhal", IN_SESSIONS)).toContain("Then the narwhal.");
  expect(projects(user)).toEqual(["project"]);
});
