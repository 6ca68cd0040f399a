import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import * as fc from "fast-check";
import { describeStrayKey, strayKeys } from "../../src/base/config-keys.ts";
import { withStraySwitches } from "../../src/base/config-layers.ts";
import { SETTINGS } from "../../src/base/setting-table.ts";
import { editDistance } from "../../src/base/spelling.ts";
import { agent, CLIENTS, holders, PATIENT, said } from "../hooks/agent.ts";
import { sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

async function userWith(config: string) {
  const user = await sandbox({ env: PATIENT });
  await user.json(["status"]);
  writeFiles(user.home, { "config.toml": config });
  return user;
}

describe.each(CLIENTS)("%s", (client) => {
  test("a disabled folder that has no project yet is neither recorded nor backfilled, wherever it moves", async () => {
    const user = await userWith("[projects.diary]\ndisable = true\n");
    const diary = user.commit({ "pages/one.txt": "text" }, join(user.root, "diary"));
    await user.json(["remember", "For every project", "--global", "--pin"]);
    const talk = agent(user, client, { cwd: join(diary, "pages") });
    expect(await talk.start()).toBe("");
    await talk.turn("Zebra one");
    talk.now().user("Zebra two");
    await talk.fire("Stop", { cwd: user.cwd });
    agent(user, client, { cwd: diary }).transcript.user("Zebra earlier").save(user.userHome);
    await agent(user, client).turn("In the open", "");
    expect(await user.json(["import", "--from", client])).toMatchObject({ left_out: 2 });
    expect(said(user)).toEqual(["user: In the open"]);
    expect(await holders(user, "Zebra")).toEqual([]);
    expect((await user.run(["list"])).stderr).toBe("");
  });
});

test("a project goes by its name, and another folder that is called the same is not touched", async () => {
  const user = await userWith("");
  const twin = user.commit({ "a.txt": "text" }, join(user.root, "other/project"));
  for (const cwd of [user.cwd, twin]) await user.json(["remember", "A note", "--pin"], { cwd });
  await user.json(["config", "set", "disable", "true", "--project", "project"]);
  const talk = agent(user, "claude");
  talk.env.MOORLINE_DISABLE = "0";
  expect(await talk.start()).toBe("");
  await talk.turn("Zebra");
  await agent(user, "claude", { cwd: twin }).turn("In the twin", "");
  expect(said(user)).toEqual(["user: In the twin"]);
});

test("a table that is named by a path switches off the folders below it, and their worktrees", async () => {
  const user = await userWith('[projects."~/personal"]\ndisable = true\n');
  const diary = user.commit({ "a.txt": "text" }, join(user.userHome, "personal/diary"));
  const tree = join(user.root, "tree");
  user.git(["worktree", "add", "-q", tree], diary);
  for (const cwd of [diary, tree]) await agent(user, "claude", { cwd }).turn("Zebra");
  await agent(user, "claude").turn("In the open", "");
  await user.json(["import", "--from", "claude"]);
  expect(said(user)).toEqual(["user: In the open"]);
  expect((await user.run(["list"])).stderr).toBe("");
});

test("status says where hooks are switched off", async () => {
  const user = await userWith("[projects.project]\ndisable = true\n");
  expect((await user.run(["status"])).stdout).toMatch(/^hooks +off here/m);
  expect(await user.json(["status"], { cwd: user.userHome })).toMatchObject({ disabled: false });
  const env = { MOORLINE_DISABLE: "1" };
  expect(await user.json(["status"], { cwd: user.userHome, env })).toMatchObject({ disabled: true });
});

test.each([
  ["disabled = true", "Did you mean disable?"],
  ["enabled = false", "hooks are off everywhere"],
  ["[projects.project]\ndisbale = true", "hooks are off there"],
  ["[project.project]\ndisable = true", "Did you mean [projects]?"],
  ["[projects.my.app]\ndisable = true", '[projects."my.app"]'],
  ['[providers.own]\ntype = "ollama"\ndisable = true', "Move disable above the first [table]"],
  ["[homes]\ndisable = true", "wrong table"],
  ['[projects.project]\nmode = "read-only"', "the mode is read-only"],
])("%j fails safe, and is reported", async (config, advice) => {
  const user = await userWith(config);
  await agent(user, "claude").turn("Zebra");
  agent(user, "claude").transcript.user("Zebra earlier").save(user.userHome);
  await user.run(["import", "--from", "claude"]);
  expect(await holders(user, "Zebra")).toEqual([]);
  expect((await user.run(["list"])).stderr).toContain(advice);
  expect((await user.run(["doctor"])).stdout).toContain(advice);
});

test("an unknown key or project is reported with the nearest real one, and the command still runs", async () => {
  const user = await userWith("breif_tokens = 5\n[projects.biling]\nrecency_day = 3\n");
  await user.json(["remember", "A note", "--project", "billing"]);
  const { code, stderr } = await user.run(["search", "note"]);
  expect(code).toBe(0);
  expect(stderr.match(/(?<=Did you mean )\w+/g)).toEqual(["brief_tokens", "recency_days", "billing"]);
});

test("every setting and table of the manual passes without a word", () => {
  const settings = Object.fromEntries(Object.entries(SETTINGS).map(([key, { fallback }]) => [key, fallback]));
  const tables = {
    projects: { "my.app": { recency_days: 3, recency_weight: 0, ranking_off: "none", disable: true } },
    providers: { own: { type: "ollama", url: "http://localhost", command: ["x"], key_env: "KEY" } },
    homes: { "~/work": "~/.work" },
    approvals: { "/ci": ["npm test"] },
  };
  expect(strayKeys({ ...settings, ...tables })).toEqual([]);
});

test("any config can be checked, and `disable = true` in any table switches something off", () => {
  const key = fc.oneof(
    fc.constantFrom("projects", "providers", "approvals", "constructor"),
    fc.stringMatching(/^[A-Z]{1,6}$/),
  );
  const property = fc.property(fc.array(key, { maxLength: 4 }), (path) => {
    const config = path.reduceRight((inner, name) => ({ [name]: inner }), { disable: true } as object);
    for (const stray of strayKeys({ ...config })) expect(describeStrayKey(stray)).toContain("hooks are off");
    const { disable, projects } = withStraySwitches({ ...config });
    expect(disable ?? Object(projects)[path[1]].disable).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});

test("one slip of the fingers is a distance of one", () => {
  expect(["disble", "disabble", "disbale", "dizable", "enable"].map((word) => editDistance(word, "disable"))).toEqual([
    1, 1, 1, 1, 3,
  ]);
});
