import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { shortId } from "../../src/base/ids.ts";
import { assertSound } from "../faults/soundness.ts";
import { BOTH, CLINIC, SHOP, twoApps, withStarter } from "./starter.ts";

/** Leaves the store as an upgrade leaves one of schema 11, in which both origins were known for one project. */
function mixAsBefore(user) {
  for (const name of ["shop", "clinic"]) {
    user.setOrigin(name);
    user.sql(`INSERT INTO project_aliases SELECT 'code.example.invalid/${name}', 'origin', seq FROM projects`);
  }
  user.sql("DELETE FROM written_in");
  user.sql("UPDATE places SET remotes = NULL, kin = NULL");
}

test("a mixed store is reported, and split by the commits that its notes were written on", async () => {
  const user = await withStarter();
  for (const name of ["shop", "clinic"]) user.commit({ [name]: name }, user.clone(name));
  await user.save("shop", SHOP[0]);
  await user.save("clinic", CLINIC[0]);
  mixAsBefore(user);
  const advice = `moorline project split ${user.at("clinic")}`;
  expect((await user.run(["doctor"])).stdout).toContain(advice);
  expect((await user.run(["search", "uses"], { cwd: user.at("clinic") })).stdout).toContain("Keycloak");
  expect((await user.run(["project", "list"])).stderr).toContain(advice);

  expect(await user.runIn("clinic", "project", "split")).toMatchObject({ project: "clinic", moved: 1, undecided: [] });
  expect(await user.notesIn("clinic")).toEqual(CLINIC);
  expect(await user.notesIn("shop")).toEqual(SHOP);
  expect((await user.run(["doctor"])).stdout).not.toContain("project split");
  assertSound(user, BOTH);
});

test("what cannot be placed stays, is listed, and is moved with --take", async () => {
  const user = await twoApps();
  mixAsBefore(user);
  const { stdout } = await user.run(["project", "split", user.at("clinic")]);
  const { id } = (await user.runIn("shop", "search", "Keycloak")).hits[0];
  expect(stdout).toContain(`${shortId(id)} ${CLINIC[0]}`);
  expect(await user.notesIn("shop")).toEqual(BOTH);

  expect(await user.json(["project", "split", user.at("clinic"), "--take", id])).toMatchObject({ moved: 1 });
  expect(await user.notesIn("clinic")).toEqual(CLINIC);
  expect(await user.notesIn("shop")).toEqual(SHOP);
});

test("clones of one origin that the user split stay apart, and a merge undoes it", async () => {
  const user = await twoApps();
  await user.runIn("clinic", "project", "split");
  for (const name of ["shop", "clinic"]) user.setOrigin(name, "new-host/app");
  expect(await user.notesIn("clinic")).toEqual(CLINIC);
  expect(await user.notesIn("shop")).toEqual(SHOP);
  await user.json(["project", "merge", "clinic", "shop"]);
  expect(await user.notesIn("clinic")).toEqual(BOTH);
  expect((await user.run(["project", "list"])).stderr).toBe("");
});

test("a folder that was deleted can be split off", async () => {
  const user = await twoApps();
  rmSync(user.at("clinic"), { recursive: true });
  await user.json(["project", "split", user.at("clinic")]);
  expect(await user.notesIn("shop")).toEqual(SHOP);
  expect(await user.found("uses", ["--project", "clinic"])).toEqual(CLINIC);
});

test("a split with nothing to do, or a bad --take, says why and changes nothing", async () => {
  const user = await twoApps();
  const refusal = async (...args: string[]) => (await user.run(["project", "split", ...args])).stderr;
  const global = await user.save("shop", "Indent with tabs", "--global");
  expect(await refusal()).toContain("is in no project");
  expect(await refusal(user.at("nowhere"))).toContain("is not a folder");
  expect(await refusal(user.at("clinic"), "--take", global)).toContain("is global");
  expect(await user.notesIn("clinic")).toContain(SHOP[0]);
  await user.runIn("clinic", "project", "split");
  expect(await refusal(user.at("clinic"))).toContain("only folder");
});

test("a new clone with another origin is told of the deleted project that has its history", async () => {
  const user = await withStarter();
  user.clone("shop", "old-host/shop");
  await user.save("shop", SHOP[0]);
  rmSync(user.at("shop"), { recursive: true });
  user.clone("store", "new-host/shop");
  await user.save("store", "Prices are in cents");
  expect((await user.run(["project", "list"])).stderr).toContain("moorline project merge shop store");
  await user.json(["project", "merge", "shop", "store"]);
  expect(await user.notesIn("store")).toEqual(["Prices are in cents", ...SHOP]);
  expect((await user.run(["project", "list"])).stderr).toBe("");
});

test("a clone from a new host at the same path is told of the project that was there", async () => {
  const user = await withStarter();
  user.clone("shop", "old-host/shop");
  await user.save("shop", SHOP[0]);
  rmSync(user.at("shop"), { recursive: true });
  user.clone("shop", "new-host/shop");
  await user.save("shop", "The shop has moved host");
  expect((await user.run(["doctor"])).stdout).toContain("moorline project merge shop shop-2");
});

test("an older store that gave a deleted folder's notes to another origin is reported", async () => {
  const user = await twoApps();
  mixAsBefore(user);
  rmSync(user.at("shop"), { recursive: true });
  await user.notesIn("clinic");
  expect((await user.run(["doctor"])).stdout).toContain(`moorline project split ${user.at("shop")}`);
});

test("what a parting after an upgrade cannot place is reported, until it is taken", async () => {
  const user = await twoApps();
  user.clone("clinic-2");
  await user.notesIn("clinic-2");
  const { id } = (await user.runIn("shop", "search", "Keycloak")).hits[0];
  user.sql(`DELETE FROM written_in WHERE id = '${id}'`);
  for (const name of ["clinic", "clinic-2"]) user.setOrigin(name, "clinic");
  expect(await user.notesIn("clinic")).toEqual([]);
  expect((await user.run(["doctor"])).stdout).toContain(`stayed behind: ${shortId(id)}`);

  await user.json(["project", "split", user.at("clinic"), "--take", id]);
  expect(await user.notesIn("clinic-2")).toEqual(CLINIC);
  expect((await user.run(["doctor"])).stdout).not.toContain("stayed behind");
});
