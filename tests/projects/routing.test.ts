import { describe, expect, test } from "bun:test";
import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { database } from "../exchange/import/support.ts";
import { agent, CLIENTS, holders, said, settle } from "../hooks/agent.ts";
import { testModels } from "../support/models.ts";
import { askClaude, askCodex, claudeCalls, codexCalls, noRealClients } from "../support/real-clients.ts";
import { writeFiles } from "../support/temp.ts";
import { ROUTE, twoHomes } from "./two-homes.ts";

test("the longest route wins, by whole names, through links and for worktrees", async () => {
  const { user, work } = await twoHomes();
  const at = (path: string) => join(user.userHome, path);
  for (const folder of ["work/client/app", "work/own", "workshop", "elsewhere/real"])
    mkdirSync(at(folder), { recursive: true });
  symlinkSync(at("work/client"), at("shortcut"));
  symlinkSync(at("elsewhere/real"), at("linked"));
  user.git(["worktree", "add", "-q", at("trees/one")], work.cwd);
  const more = '"~/work/client/" = "~/.client"\n"~/work/own" = "~/.moorline"\n"~/linked" = "~/.client"\n';
  writeFiles(user.home, { "config.toml": `${ROUTE}${more}"~/trees" = "~/.client"\n` });
  const expected = {
    work: ".moorline-work",
    "work/client/app": ".client",
    "shortcut/app": ".client",
    "elsewhere/real": ".client",
    "work/own": ".moorline",
    workshop: ".moorline",
    "trees/one": ".moorline-work",
  };
  for (const [folder, home] of Object.entries(expected)) {
    expect([folder, (await user.json(["status"], { cwd: at(folder) })).home]).toEqual([folder, at(home)]);
  }
  expect((await work.run(["status"])).stdout).toContain("routed to");
  expect((await work.run(["doctor"])).stdout).toContain(`${work.home}, to which`);
});

test("commands, --project PATH, serve and git hooks leave nothing in the main home", async () => {
  const { user, work, expectNothingInMain } = await twoHomes();
  await work.json(["remember", "Zebra by a command"]);
  await user.json(["remember", "Zebra by a path", "--project", work.cwd]);
  await (await work.mcp()).call("remember", { text: "Zebra by a tool" });
  const personal = await user.mcp();
  await personal.call("remember", { text: "Zebra by a tool with a path", project: work.cwd });
  expect((await personal.call("search", { query: "zebra" })).text).not.toContain("Zebra by");
  await work.json(["git-hooks", "install"]);
  user.commit({ "stripes.txt": "Zebra in a file" }, work.cwd);
  await settle(work);
  expect(await work.found("zebra")).toHaveLength(5);
  await expectNothingInMain("Zebra");
  expect((await user.json(["uninstall"])).git_hooks).toHaveLength(3);
});

test("a routed folder inside a repository is indexed in its own home alone", async () => {
  const { user, work } = await twoHomes();
  user.commit({ "open.txt": "Zebra in the open", "closed/file.txt": "Zebra behind doors" });
  writeFiles(user.home, { "config.toml": `[homes]\n"${user.cwd}/closed" = "${work.home}"\n` });
  const inside = { cwd: join(user.cwd, "closed") };
  for (const options of [{}, inside]) await user.json(["index", "--background", "--wait"], options);
  expect(await user.found("zebra")).toEqual(["Zebra in the open"]);
  expect(await user.found("zebra", [], inside)).toEqual(["Zebra behind doors"]);
});

describe.each(CLIENTS)("%s", (client) => {
  test("a conversation stays in the home where it began, with its subagents", async () => {
    const { user, work, expectNothingInMain } = await twoHomes();
    await user.json(["remember", "A personal matter", "--pin"]);
    const talk = agent(work, client);
    await talk.start();
    await talk.turn("Zebra one");
    const helper = agent(work, client, { parentId: talk.id, cwd: user.cwd }).transcript.user("Zebra by a helper");
    const moved = { cwd: user.cwd };
    const ofHelper = { ...moved, agent_id: helper.id, agent_transcript_path: helper.save(user.userHome) };
    await talk.fire("SubagentStop", ofHelper);
    talk.now().user("Zebra two");
    expect(await talk.fire("SessionStart", { ...moved, source: "resume" })).not.toContain("personal");
    await talk.fire("Stop", moved);
    await settle(work);
    expect(said(work).join()).toMatch(/(Zebra.*){3}/);
    await user.json(["import", "--from", client]);
    await expectNothingInMain("Zebra", talk.id);
    expect(existsSync(join(work.home, "hooks.log"))).toBe(false);
  });

  test("without a hook's mark, the transcript says where it began", async () => {
    const { user, work, expectNothingInMain } = await twoHomes();
    const talk = agent(work, client);
    talk.now().user("Zebra before the hooks");
    await talk.fire("Stop", { cwd: user.cwd });
    await settle(work);
    expect(said(work)).toEqual(["user: Zebra before the hooks"]);
    await expectNothingInMain("Zebra", talk.id);
  });

  test("a personal conversation that visits a routed folder neither reads nor indexes it", async () => {
    const { user, work, expectNothingInMain } = await twoHomes();
    await work.json(["remember", "Zebra is a secret", "--pin"]);
    const talk = agent(user, client);
    await talk.start();
    talk.env.MOORLINE_AUTO_INDEX = "git";
    expect(await talk.fire("SessionStart", { cwd: work.cwd, source: "compact" })).not.toContain("Zebra");
    await settle(user);
    await expectNothingInMain("Zebra");
  });

  test("a backfill sends each conversation to its home, also from folders that are gone", async () => {
    const { user, work, expectNothingInMain } = await twoHomes();
    const tree = join(user.root, "tree");
    user.git(["worktree", "add", "-q", tree], work.cwd);
    await agent(work, client, { cwd: tree }).turn("Zebra in a worktree");
    user.git(["worktree", "remove", tree], work.cwd);
    rmSync(join(work.home, "marks"), { recursive: true });
    const earlier = (text: string, options: object) => agent(user, client, options).transcript.user(text);
    const parent = earlier("Zebra in a deleted folder", { cwd: join(user.userHome, "work/deleted") });
    const helper = earlier("Zebra by a helper", { parentId: parent.id });
    for (const each of [parent, helper, earlier("At home", {})]) each.save(user.userHome);

    expect((await user.json(["import", "--from", client])).homes.sort()).toEqual([user.home, work.home]);
    expect(said(user)).toEqual(["user: At home"]);
    expect(said(work).join()).toMatch(/(Zebra.*){3}/);
    await expectNothingInMain("Zebra");
  });

  test.skipIf(noRealClients)(
    "the real client's hooks and tools follow the table of a home that setup registered",
    async () => {
      const { user, work, expectNothingInMain } = await twoHomes({ mainHome: "elsewhere" });
      await work.json(["setup", "--client", client, "--no-model"]);
      const place = { cwd: work.cwd, env: { ...user.env, MOORLINE_HOME: undefined } };
      const input = { text: "Zebra by a tool" };
      const flags = ["--dangerously-bypass-hook-trust", "-c", "mcp_servers.moorline.required=true"];
      if (client === "claude") await askClaude(place, "Zebra said", [claudeCalls("remember", input)]);
      else await askCodex(place, "Zebra said", [codexCalls("remember", input)], flags);
      await settle(work);
      expect(await work.found("zebra")).toEqual(expect.arrayContaining(["Zebra said", input.text]));
      await expectNothingInMain("Zebra");
    },
  );
});

test("another tool's store is imported into each home in turn, with only that home's projects", async () => {
  const { user, work, expectNothingInMain } = await twoHomes();
  await work.json(["remember", "Zebra by a command"]);
  const observations = [
    ["here", "project", "Tabs at home"],
    ["there", "ledger", "Zebra by its folder"],
    ["nowhere", "Ledger", "Zebra by its name"],
  ].map(([session_id, project, content], index) => ({
    id: index + 1,
    session_id,
    project,
    content,
    created_at: "2026-03-01",
  }));
  const sessions = [
    { id: "here", project: "project", directory: user.cwd },
    { id: "there", project: "ledger", directory: work.cwd },
  ];
  const byFolder = database(join(user.root, "one/engram.db"), { sessions, observations: observations.slice(0, 2) });
  const byName = database(join(user.root, "two/engram.db"), {
    sessions: sessions.slice(0, 1),
    observations: observations.slice(2),
  });
  for (const path of [byFolder, byName]) {
    expect((await user.run(["import", path])).stderr).toContain(`Left out, for belonging to the home ${work.home}.`);
    await work.json(["import", path]);
  }
  await expectNothingInMain("Zebra");
  expect(await user.found("tabs")).toEqual(["Tabs at home"]);
  expect(await work.found("zebra")).toHaveLength(3);
  expect(await holders(work, "Tabs at home")).toEqual([]);
});

test("a routed home shares the models and inherits the settings, but not where text is sent", async () => {
  const { user, work } = await twoHomes();
  symlinkSync(await testModels(), join(user.home, "models"));
  const settings =
    'brief_tokens = 500\nsync_remote = "/personal.git"\nllm = "claude"\nmode = "read-only"\ndisable = true\n';
  writeFiles(user.home, { "config.toml": settings + ROUTE });
  writeFiles(work.home, { "config.toml": 'mode = "trusted"\ndisable = false\n' });
  const listed = await work.json(["config", "list"], { env: { MOORLINE_SYNC_REMOTE: "/personal.git" } });
  const values = Object.fromEntries(listed.settings.map(({ key, value }) => [key, value]));
  expect(values).toMatchObject({
    brief_tokens: 500,
    sync_remote: "none",
    llm: "none",
    mode: "read-only",
    disable: true,
  });
  expect(await work.json(["status"])).toMatchObject({ mode: "read-only", model: { installed: true } });

  writeFiles(user.home, { "config.toml": `sync_remote = "/personal.git"\n${ROUTE}` });
  expect((await work.run(["sync"])).stderr).toContain("No remote is set");
  await work.json(["remember", "The automobile is red", "--wait"]);
  expect(await work.found("what colour is the car")).toEqual(["The automobile is red"]);
  await work.json(["config", "set", "brief_tokens", "300"]);
  expect((await user.json(["config", "get", "brief_tokens"])).value).toBe(600);
});

test.each([[["pause", "--all"]], [["pause"]]])("%j from before the route still holds", async (args) => {
  const { user, work } = await twoHomes();
  writeFiles(user.home, { "config.toml": "" });
  await work.json(args);
  writeFiles(user.home, { "config.toml": ROUTE });
  await agent(work, "claude").turn("Zebra while paused");
  await user.json(["import", "--from", "claude"]);
  expect(await holders(work, "Zebra")).toEqual([]);
  expect((await user.run(["doctor"])).stdout.includes("before they had a route")).toBe(args.length === 1);
});

test("pause --all reaches every home from any, and a pause of a conversation reaches that one's", async () => {
  const { user, work } = await twoHomes();
  const talk = agent(work, "claude");
  await talk.turn("Before", "");
  await work.json(["pause", "--all"]);
  expect([(await settle(user)).paused, (await settle(work)).paused]).toEqual(["everything", "everything"]);
  await user.json(["resume", "--all"]);
  await talk.turn("Between", "");
  await user.json(["pause", "--session", "current"], { env: { CLAUDE_CODE_SESSION_ID: talk.id } });
  await talk.turn("After", "");
  expect(said(work)).toEqual(["user: Before", "user: Between"]);
});

test.each([
  ['[homes]\n"~/work" = 3', "needs a home"],
  ['[homes]\n"~/work" = "relative"', "needs a home"],
  ['[homes]\nwork = "~/.w"', "is not a folder"],
  ['[homes]\n"~/work/*" = "~/.w"', "has a *"],
  ['[homes]\n"~/work" = "~/.w"\n"~/work/" = "~/.v"', "another home"],
  ['[home]\n"~/work" = "~/.w"', "wrong place"],
  ['[homes]\n[projects.x]\n"~/work" = "~/.w"', "wrong place"],
  ['homes = "~/work"', "not a table"],
  ["[homes]\n~/work = ~/.w", "not valid TOML"],
])("with the table %j nothing is recorded anywhere", async (config, problem) => {
  const { user, work } = await twoHomes();
  writeFiles(user.home, { "config.toml": config });
  const talk = agent(work, "claude");
  talk.now().user("Zebra");
  await talk.fire("Stop");
  for (const args of [
    ["remember", "Zebra"],
    ["import", "--from", "claude"],
  ]) {
    expect(await work.run(args)).toMatchObject({ code: 1, stderr: expect.stringContaining(problem) });
  }
  expect([await user.filesHolding(talk.id), await user.filesHolding("Zebra")]).toEqual([[], []]);
});

test("a project given as ~/PATH or as a relative path goes to that folder's home", async () => {
  const { user, work, expectNothingInMain } = await twoHomes();
  await (await user.mcp()).call("remember", { text: "Payroll runs on Fridays", project: "~/work/ledger" });
  await user.json(["remember", "Payroll needs two approvals", "--project", "work/ledger"], { cwd: user.userHome });
  expect(await work.found("payroll")).toHaveLength(2);
  await expectNothingInMain("Payroll");
});
