import { expect, test } from "bun:test";
import { fakeProvider, userOf } from "../llm/servers.ts";
import { eventually } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

const RETRY = `import { wait } from "./clock";
export function withRetry(work: () => void, tries: number) {
  for (let left = tries; left > 0; left--) wait(left);
  work();
}
`;
const FILES = {
  "package.json": '{"dependencies": {"zod": "4.1.0"}}',
  "src/net/retry.ts": RETRY,
  "src/net/clock.ts": "export function wait(seconds: number) {\n  return seconds * 1000;\n}\n",
  "src/main.ts": 'export const token = "ghp_' + 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8";\n',
  "tests/retry.test.ts": "export const tested = true;\n",
};
const ALL = ["src/main.ts", "src/net/clock.ts", "src/net/retry.ts", "src/net", "src"];
const subjectOf = ({ prompt }) => prompt.split("\n")[2];

async function project(fake) {
  const user = await userOf(fake);
  user.commit(FILES);
  let written = 0;
  fake.otherwise = () => `A page, take ${++written}.`;
  /** Gives the paths that the model was asked about. */
  const update = async (...flags: string[]) => {
    fake.heard = [];
    await user.run(["pages", "update", "--yes", ...flags]);
    return fake.heard.map(subjectOf);
  };
  const pages = async () => Object.fromEntries((await user.json(["pages"])).pages.map((page) => [page.path, page]));
  return { user, update, pages };
}

test("shows the cost first, writes files before folders, and pays for each change once", async () => {
  using fake = fakeProvider();
  const { user, update, pages } = await project(fake);
  writeFiles(user.home, { "prices.toml": "[models]\nsmall = { input = 100, output = 100 }" });
  expect((await user.run(["pages", "update"])).stdout).toMatch(
    /5 pages to write. About [\d,]+ tokens of fake:small, \$0.\d\d.*--yes/s,
  );
  expect(fake.heard).toEqual([]);

  expect(await update()).toEqual(ALL);
  expect(fake.heard[0].prompt).not.toContain("ghp_");
  expect(fake.heard[2].prompt).toMatch(/imports .\/clock\nfunction withRetry.*left--/s);
  expect(fake.heard[3].prompt).toMatch(/take 2.*take 3/s);
  expect(await update()).toEqual([]);

  writeFiles(user.cwd, { "src/net/retry.ts": RETRY.replace("left > 0", "left > 1") });
  expect((await pages())["src/net/retry.ts"].status).toBe("stale");
  expect(await update()).toEqual(["src/net/retry.ts", "src/net", "src"]);
  expect(fake.heard[0].prompt).toMatch(/The earlier page:.*take 3/s);
  user.commit({});
  expect(await update()).toEqual([]);
  const { id, status } = (await pages())["src/net/retry.ts"];
  expect(status).toBe("fresh");
  expect(user.sql(`SELECT count(*) FROM revisions JOIN entries ON seq = entry WHERE entries.id = '${id}'`)).toEqual([
    [2],
  ]);
  expect(await update("src/main.ts", "--force")).toEqual(["src/main.ts"]);
});

test("a folder's page is stale with its files, and costs no call if their pages stay the same", async () => {
  using fake = fakeProvider();
  const { user, update, pages } = await project(fake);
  fake.otherwise = () => "A page that names nothing.";
  await update();
  writeFiles(user.cwd, { "src/net/retry.ts": RETRY.replace("left > 0", "left > 1") });
  const stale = { status: "stale", reason: "src/net/retry.ts changed" };
  expect(await pages()).toMatchObject({ src: stale, "src/net": stale, "src/main.ts": { status: "fresh" } });
  expect(await update()).toEqual(["src/net/retry.ts"]);
  expect(await pages()).toMatchObject({ src: { status: "fresh" }, "src/net": { status: "fresh" } });
  expect(await update()).toEqual([]);

  user.commit(
    Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`src/more${n}.ts`, `export const n = ${n};\n`])),
  );
  await update();
  expect((await pages()).src).toMatchObject({ status: "unchecked", reason: expect.stringContaining("103 files") });
  expect(await update()).toEqual([]);
});

test("an invented path, symbol or version is a contradiction, and what is real is not", async () => {
  using fake = fakeProvider();
  const { user, update, pages } = await project(fake);
  const real =
    "`withRetry` calls `wait` in `clock.ts` up to `tries` times, with zod 4. It may throw a `TypeError` in TypeScript.";
  const cases = [
    [real, undefined],
    [`${real} Its limits are in src/net/limits.ts.`, "src/net/limits.ts"],
    [`${real} It uses \`computeBackoff()\`.`, "computeBackoff"],
    ["It is built on zod 3.2.", "zod 3.2"],
    ["It speaks HTTP 1.1, and needs neither `Math.round` nor `Array.map`.", undefined],
    ["It is built on react v18.2.0.", "react 18.2.0"],
    ["It calls `Math.backOff`.", "Math.backOff"],
    ["It calls `Scheduler.work`.", "Scheduler.work"],
  ];
  for (const [text, invented] of cases) {
    fake.script = [text];
    await update("src/net/retry.ts", "--force");
    expect((await pages())["src/net/retry.ts"]).toMatchObject(
      invented ? { status: "contradicted", reason: `${invented} was made up by the model` } : { status: "fresh" },
    );
  }
  expect((await user.run(["check"])).code).toBe(1);
  expect(await update("src/net/retry.ts")).toEqual([]);
  expect((await user.run(["export"])).stdout).toContain('"invented":true');
  const { id } = (await pages())["src/net/retry.ts"];
  await user.json(["revise", id, "`withRetry` is built on zod 4."]);
  expect((await user.json(["get", id])).status).toBe("fresh");
});

test("a rename keeps the page, a deletion archives it, and pinned or forgotten pages are left alone", async () => {
  using fake = fakeProvider();
  const { user, update, pages } = await project(fake);
  await update();
  const before = await pages();
  await user.json(["pin", before["src/main.ts"].id]);
  await user.json(["forget", before.src.id]);
  user.git(["mv", "src/net", "src/web"]);
  user.git(["mv", "src/web/retry.ts", "src/web/again.ts"]);
  user.commit({ "src/main.ts": "export const other = 2;\n" });
  expect(await update()).toEqual(["src/web/again.ts", "src/web/clock.ts", "src/web"]);
  const after = await pages();
  expect([after["src/web/again.ts"].id, after["src/web"].id]).toEqual([
    before["src/net/retry.ts"].id,
    before["src/net"].id,
  ]);

  user.git(["rm", "-q", "src/web/again.ts"]);
  await update();
  expect(Object.keys(await pages())).toEqual(["src/main.ts", "src/web/clock.ts"]);
  user.git(["reset", "-q", "--hard"]);
  await update();
  expect((await pages())["src/web/again.ts"]).toMatchObject({ id: after["src/web/again.ts"].id, status: "fresh" });
});

test("it goes on after a kill, an outage or a reply that was cut off", async () => {
  using fake = fakeProvider();
  const { user, update } = await project(fake);
  const { otherwise } = fake;
  [fake.script, fake.otherwise] = [["The first."], () => new Promise(() => {})];
  const killed = user.spawn(["pages", "update", "--yes"]);
  await eventually(() => fake.heard.length === 2);
  killed.kill("SIGKILL");
  await killed.exited;

  [fake.script, fake.otherwise] = [[fake.failure(400, "No credit.")], otherwise];
  const stopped = await user.run(["pages", "update", "--yes"]);
  expect(stopped).toMatchObject({ code: 1, stdout: expect.stringContaining("4 still to write") });
  expect(stopped.stderr).toContain("No credit.");
  fake.script = [fake.cutOff("Half a pa")];
  expect(await update()).toEqual(["src/net/clock.ts", "src/net/retry.ts"]);
  expect(await update()).toEqual(["src/net/clock.ts", "src/net", "src"]);
});

test("a file that changes while the model writes leaves its page stale", async () => {
  using fake = fakeProvider();
  const { user, update, pages } = await project(fake);
  fake.otherwise = () => {
    writeFiles(user.cwd, { "src/main.ts": "export const other = 2;\n" });
    return "A page.";
  };
  await update("src/main.ts");
  expect((await pages())["src/main.ts"].status).toBe("stale");
});
