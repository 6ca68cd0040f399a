// Code that this checkout lacks is not gone.
import { expect, test } from "bun:test";
import { sandbox } from "../support/sandbox.ts";
import { project, RETRY } from "./project.ts";

test("what a sparse checkout leaves out is unchecked, and what is deleted in it is gone", async () => {
  const files = { "src/retry.ts": RETRY, "ops/app.yml": "workers: 12\n", "web/a.ts": "a", "web/b.ts": "b" };
  const { save, git, remove, verdict, run } = await project(files);
  const ids = [await save("`backoff` is capped"), await save("The app has 12 workers"), await save("See ops/")];
  const deleted = await save("The page is web/a.ts");
  git(["sparse-checkout", "set", "web"]);
  for (const id of ids) expect(await verdict(id)).toEndWith("is outside this sparse checkout");
  expect((await run(["check", "--brief"])).stdout).not.toContain("backoff");
  expect((await run(["confirm", ids[0]])).code).toBe(1);
  remove("web/a.ts");
  expect(await verdict(deleted)).toBe("contradicted: web/a.ts is gone");
  git(["sparse-checkout", "disable"]);
  for (const id of ids) expect(await verdict(id)).toBe("fresh");
});

test.each(["committed", "uncommitted"])("a note on %s work elsewhere waits until that is pulled", async (state) => {
  const there = await project();
  const here = await sandbox();
  here.git(["clone", "-q", there.cwd, "."]);
  const cache = { "src/cache.ts": "export function evict() {\n  return 1;\n}\n" };
  (state === "committed" ? there.commit : there.write)(cache);
  const id = await there.save("`evict` drops one entry");
  const old = await there.save("`jitter` spreads the load");
  await here.json(["import", "-", "--project", here.cwd], { stdin: (await there.run(["export"])).stdout });
  const verdict = async (of: string) => here.json(["get", of]).then(({ status, reason }) => `${status}: ${reason}`);

  // A commit of its own makes this checkout newer than the note, but no nearer to it.
  here.commit({ "src/retry.ts": RETRY.slice(0, RETRY.indexOf("\n\n")) });
  expect(await verdict(id)).toBe("unchecked: written on code that is not pulled here yet");
  expect(await verdict(old)).toBe("contradicted: jitter is gone from src/retry.ts");
  expect((await here.run(["check", "--brief"])).stdout).not.toContain("evict");

  there.commit(cache);
  here.git(["pull", "-q", "--rebase"]);
  expect(await verdict(id)).toStartWith("fresh");
  here.commit({ "src/cache.ts": "" });
  expect(await verdict(id)).toBe("contradicted: evict is gone from src/cache.ts");
});

test("work that was discarded here is gone", async () => {
  const { commit, save, git, verdict } = await project();
  commit({ "src/cache.ts": "export function evict() {}\n" });
  const id = await save("`evict` drops one entry");
  git(["reset", "-q", "--hard", "HEAD~"]);
  expect(await verdict(id)).toBe("contradicted: evict is gone from src/cache.ts");
});
