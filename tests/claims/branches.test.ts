import { expect, test } from "bun:test";
import { join } from "node:path";
import { project, RETRY } from "./project.ts";

const CACHE = "export function evict() {\n  return 1;\n}\n";
const UNMERGED = "unchecked: written on branch feature, which is not merged here";

async function withFeature() {
  const box = await project();
  box.git(["switch", "-qc", "feature"]);
  box.commit({ "src/cache.ts": CACHE, "src/retry.ts": RETRY.replace("5000", "9000") });
  const added = await box.save("`evict` drops one entry when waiting");
  const changed = await box.save("`backoff` caps waiting at nine seconds");
  const shared = await box.save("`jitter` spreads the waiting out over a rather longer stretch of time");
  box.git(["switch", "-q", "main"]);
  return { ...box, added, changed, shared };
}

test("claims that fail only because their branch is not merged are labelled and ranked lower", async () => {
  const { added, changed, shared, verdict, json, run } = await withFeature();
  expect(await Promise.all([added, changed, shared].map((id) => verdict(id)))).toEqual([UNMERGED, UNMERGED, "fresh"]);
  const { hits } = await json(["search", "waiting"]);
  expect(hits.map((hit) => hit.unmerged_branch)).toEqual([undefined, "feature", "feature"]);
  expect((await run(["check", "--max-stale", "0"])).code).toBe(0);
  expect((await run(["confirm", changed])).code).toBe(1);
});

test.each([
  ["merge", ["merge", "-q", "--no-ff", "-m", "Merge", "feature"]],
  ["squash", ["merge", "-q", "--squash", "feature"]],
  ["rebase", ["cherry-pick", "feature"]],
])("after a %s the note is an ordinary one, which later edits break", async (_, args) => {
  const { added, changed, git, commit, verdict } = await withFeature();
  commit({ "other.txt": "meanwhile" });
  git(args);
  commit({});
  expect([await verdict(added), await verdict(changed)]).toEqual(["fresh", "fresh"]);
  commit({ "src/cache.ts": "", "src/retry.ts": RETRY });
  expect([await verdict(added), await verdict(changed)]).toEqual([
    "contradicted: evict is gone from src/cache.ts",
    "contradicted: src/retry.ts:2 now has 5000, was 9000; backoff in src/retry.ts changed",
  ]);
});

test("a branch that breaks what it shares with the note's branch gets no excuse", async () => {
  const { shared, write, verdict } = await withFeature();
  write({ "src/retry.ts": RETRY.replace("jitter", "spread").replace("random", "E") });
  expect(await verdict(shared)).toBe("contradicted: jitter is gone from src/retry.ts");
});

test("each worktree is checked against its own files, uncommitted ones included", async () => {
  const { root, git, json, verdict } = await project();
  const cwd = join(root, "second");
  git(["worktree", "add", "-qb", "feature", cwd]);
  await Bun.write(join(cwd, "src/cache.ts"), CACHE);
  const { id } = await json(["remember", "`evict` drops one entry"], { cwd });
  expect([await verdict(id, { cwd }), await verdict(id)]).toEqual(["fresh", UNMERGED]);
});
