import { expect, test } from "bun:test";
import { cpSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { assertSound } from "../faults/soundness.ts";
import { agent, said } from "../hooks/agent.ts";
import { sandbox } from "../support/sandbox.ts";
import { address, BOTH, CLINIC, SHOP, twoApps, withStarter } from "./starter.ts";

test.each([
  ["shop", "clinic"],
  ["clinic", "shop"],
])("two apps from one starter part when their origins differ, asked from %s first", async (...order) => {
  const user = await twoApps();
  for (const name of order) user.setOrigin(name);
  const seen = {};
  for (const name of order) seen[name] = await user.notesIn(name);
  expect(seen).toEqual({ shop: SHOP, clinic: CLINIC });
  expect((await user.json(["project", "list"])).projects.map(({ name }) => name)).toEqual(["clinic", "shop"]);
  assertSound(user, BOTH);
});

test.each(["shop", "clinic"])("the first brief in %s after the change has nothing of the other app", async (name) => {
  const user = await twoApps();
  for (const each of ["shop", "clinic"]) user.setOrigin(each);
  const other = name === "shop" ? "Keycloak" : "Stripe";
  const claude = agent(user, "claude", { cwd: user.at(name) });
  expect(await claude.start()).not.toContain(other);
  expect(await claude.prompt(`Which app uses ${other}?`)).not.toContain(`uses ${other}`);
  await user.notesIn(name);
  expect(await agent(user, "claude", { cwd: user.at(name) }).start()).toContain(`The ${name} uses`);
});

test("a server that was already running follows the parting", async () => {
  const user = await twoApps();
  const { call } = await user.mcp([], { cwd: user.at("clinic") });
  expect((await call("search", { query: "uses" })).text).toContain("Stripe");
  for (const name of ["shop", "clinic"]) user.setOrigin(name);
  expect((await call("search", { query: "uses" })).text).not.toContain("Stripe");
  await call("remember", { text: "Visits last an hour" });
  expect(await user.notesIn("clinic")).toEqual([...CLINIC, "Visits last an hour"]);
});

test.each([
  ["one gets an origin of its own", (user) => user.setOrigin("clinic")],
  ["one loses its remote", (user) => user.git(["remote", "remove", "origin"], user.at("clinic"))],
  [
    "both keep the starter as upstream",
    (user) => {
      for (const name of ["shop", "clinic"]) {
        user.git(["remote", "rename", "origin", "upstream"], user.at(name));
        user.git(["remote", "add", "origin", address(name)], user.at(name));
      }
    },
  ],
])("two apps part when %s", async (_, change) => {
  const user = await twoApps();
  change(user);
  expect(await user.notesIn("shop")).toEqual(SHOP);
  expect(await user.notesIn("clinic")).toEqual(CLINIC);
});

test("a later clone of the starter, and a copy of an app with another origin, start empty", async () => {
  const user = await withStarter();
  user.clone("shop");
  await user.save("shop", SHOP[0]);
  user.setOrigin("shop");
  user.clone("clinic");
  expect(await user.notesIn("clinic")).toEqual([]);
  cpSync(user.at("shop"), user.at("copy"), { recursive: true });
  user.setOrigin("copy");
  expect(await user.notesIn("copy")).toEqual([]);
  user.clone("shop-again", "shop");
  expect(await user.notesIn("shop-again")).toEqual(SHOP);
});

test("a deleted client's notes go to no other origin, even at the same path, and return with a new clone", async () => {
  const user = await withStarter();
  user.clone("shop", "shop");
  await user.save("shop", SHOP[0]);
  rmSync(user.at("shop"), { recursive: true });
  for (const name of ["clinic", "shop"]) {
    user.clone(name, `another/${name}`);
    expect(await user.notesIn(name)).toEqual([]);
  }
  user.clone("no-remote");
  user.git(["remote", "remove", "origin"], user.at("no-remote"));
  expect(await user.notesIn("no-remote")).toEqual([]);
  user.clone("back", "shop");
  expect(await user.notesIn("back")).toEqual(SHOP);
});

test("an app that is deleted as the other gets its own origin does not leave it its notes", async () => {
  const user = await twoApps();
  for (const name of ["shop", "clinic"]) user.setOrigin(name);
  rmSync(user.at("shop"), { recursive: true });
  expect(await user.notesIn("clinic")).toEqual(CLINIC);
});

test("a repository that moves host keeps its memory, whenever each clone learns of it", async () => {
  const user = await withStarter();
  const clones = ["one", "two", "three"];
  for (const name of clones) {
    user.clone(name, "old-host/app");
    await user.save(name, `Written in ${name}`);
  }
  const all = await user.notesIn("one");
  expect(all).toHaveLength(3);
  for (const name of ["two", "one", "three"]) {
    user.setOrigin(name, "new-host/app");
    expect(await user.notesIn(name)).toContain(`Written in ${name}`);
  }
  user.clone("four", "new-host/app");
  for (const name of [...clones, "four"]) expect(await user.notesIn(name)).toEqual(all);
  expect((await user.json(["project", "list"])).projects).toMatchObject([{ name: "one" }]);
});

test("a folder that moves as its origin changes takes its own notes along", async () => {
  const user = await twoApps();
  renameSync(user.at("clinic"), user.at("surgery"));
  for (const name of ["shop", "surgery"]) user.setOrigin(name);
  expect(await user.notesIn("surgery")).toEqual(CLINIC);
  expect(await user.notesIn("shop")).toEqual(SHOP);
});

test("what the user merged stays merged", async () => {
  const user = await twoApps();
  for (const name of ["shop", "clinic"]) user.setOrigin(name);
  await user.notesIn("shop");
  await user.json(["project", "merge", "clinic", "shop"]);
  user.setOrigin("clinic", "elsewhere/clinic");
  for (const name of ["clinic", "shop"]) expect(await user.notesIn(name)).toEqual(BOTH);
});

test("each app keeps what both wrote, its own wording of a key, and what the other replaced", async () => {
  const user = await withStarter();
  for (const name of ["shop", "clinic"]) {
    user.clone(name);
    await user.save(name, "We use pnpm");
    await user.save(name, `The ${name} listens on its own port`, "--key", "port");
    await user.runIn(name, "fact", "add", "api", "uses", "Postgres");
    await user.runIn(name, "fact", "add", "api", "serves", name);
  }
  await user.save("clinic", "We deploy on Render", "--supersedes", await user.save("shop", "We deploy on Heroku"));
  for (const name of ["shop", "clinic"]) user.setOrigin(name);

  for (const [name, host] of [
    ["shop", "Heroku"],
    ["clinic", "Render"],
  ]) {
    expect(await user.notesIn(name)).toEqual([
      `The ${name} listens on its own port`,
      `We deploy on ${host}`,
      "We use pnpm",
    ]);
    const { facts } = await user.runIn(name, "fact", "query", "api");
    expect(facts.map(({ object }) => object).sort()).toEqual(["Postgres", name]);
  }
  assertSound(user, []);
});

test("conversations, their worktrees' included, the code index and a pause follow their app", async () => {
  const user = await twoApps();
  user.commit({ "src/visit.ts": "export function bookVisit() {}\n" }, user.at("clinic"));
  user.commit({ "src/cart.ts": "export function bookCart() {}\n" }, user.at("shop"));
  user.git(["worktree", "add", "-q", user.at("tree")], user.at("clinic"));
  for (const name of ["shop", "clinic", "tree"]) {
    await agent(user, "claude", { cwd: user.at(name) }).turn(`A remark made in ${name}`);
    await user.runIn(name, "index", "--wait");
  }
  user.git(["worktree", "remove", user.at("tree")], user.at("clinic"));
  await user.runIn("shop", "pause");
  for (const name of ["shop", "clinic"]) user.setOrigin(name);

  const found = async (name: string, query: string, group: string) => {
    await user.runIn(name, "status", "--wait");
    return (await user.found(query, ["--in", group], { cwd: user.at(name) })).join();
  };
  expect(await found("shop", "remark", "sessions")).not.toMatch(/clinic|tree/);
  expect(await found("clinic", "remark", "sessions")).not.toContain("in shop");
  expect(await found("clinic", "remark", "sessions")).toContain("made in tree");
  expect(await found("clinic", "book", "code")).toMatch(/^(?!.*bookCart).*bookVisit/s);
  expect(await found("shop", "book", "code")).toMatch(/^(?!.*bookVisit).*bookCart/s);
  await agent(user, "claude", { cwd: user.at("clinic") }).turn("Said during the pause");
  expect(said(user).join()).not.toContain("during the pause");
  assertSound(user, BOTH);
});

test("another machine follows a parting at its next sync", async () => {
  const laptop = await twoApps();
  const desk = await sandbox();
  const remote = laptop.at("memory.git");
  laptop.git(["init", "-q", "--bare", remote]);
  const syncBoth = async () => {
    for (const box of [laptop, desk, laptop]) await box.json(["sync", remote], { cwd: box.userHome });
  };
  await syncBoth();
  for (const name of ["shop", "clinic"]) laptop.setOrigin(name);
  await laptop.notesIn("clinic");
  await syncBoth();

  for (const [name, notes] of Object.entries({ shop: SHOP, clinic: CLINIC })) {
    const cwd = join(desk.root, name);
    desk.git(["clone", "-q", laptop.at("starter"), cwd]);
    desk.git(["remote", "set-url", "origin", address(name)], cwd);
    expect(await desk.found("uses", [], { cwd })).toEqual(notes);
    expect(await laptop.notesIn(name)).toEqual(notes);
  }
});

test("apps that drop the starter's history with `rm -rf .git` keep their own notes", async () => {
  const user = await twoApps();
  for (const name of ["shop", "clinic"]) {
    rmSync(user.at(`${name}/.git`), { recursive: true });
    user.commit({ [name]: name }, user.at(name));
  }
  user.git(["remote", "add", "origin", address("clinic")], user.at("clinic"));
  expect(await user.notesIn("clinic")).toEqual(CLINIC);
  expect(await user.notesIn("shop")).toEqual(SHOP);
});

test("a clone of another origin into an emptied folder starts afresh", async () => {
  const user = await withStarter();
  const folder = user.clone("client", "acme/app");
  await user.save("client", SHOP[0]);
  for (const name of [".git", "src"]) rmSync(`${folder}/${name}`, { recursive: true });
  user.clone("client", "globex/app");
  expect(await user.notesIn("client")).toEqual([]);
});
