import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { adviceIn } from "../../src/knowledge/claims/citations/advice.ts";
import { stopWorker } from "../../src/store/ipc/client.ts";
import { socketPath } from "../../src/store/ipc/protocol.ts";
import { agent, PATIENT, settle } from "../hooks/agent.ts";
import { sandbox } from "../support/sandbox.ts";
import { project, RETRY } from "./project.ts";

const manifest = (...names: string[]) =>
  JSON.stringify({ dependencies: Object.fromEntries(names.map((name) => [name, "^2.0.0"])) });
const JITTER = RETRY.slice(RETRY.indexOf("export function jitter"));

test("a message is flagged when the symbol or the package that it recommends has since been removed", async () => {
  const box = await sandbox({ env: { GIT_COMMITTER_DATE: "2024-01-01T00:00:00Z" } });
  box.commit({ "src/retry.ts": RETRY, "package.json": manifest("moment", "zod", "left-pad") });
  box.env.GIT_COMMITTER_DATE = "2024-03-02T00:00:00Z";
  box.commit({ "src/pool.py": "def drain_pool():\n    pass\n", "package.json": manifest("moment", "zod") });
  box.env.GIT_COMMITTER_DATE = "2024-06-01T00:00:00Z";
  box.commit({
    "src/retry.ts": "// This replaces backoff.\nexport const wait = 1;\n",
    "src/pool.py": "",
    "src/random.ts": JITTER,
    "CHANGELOG.md": "Removed backoff and moment.\n",
    "package.json": manifest(),
    "api/package.json": manifest("zod"),
  });
  const expected = {
    "Use `backoff` for every retry.": "backoff is gone from src/retry.ts",
    "I added drain_pool(), which you should call on exit.": "drain_pool is gone from src/pool.py",
    "I recommend moment for dates.": "moment is no longer in package.json",
    "Don't parse it yourself, use `moment`.": "moment is no longer in package.json",
    "Use `jitter()`, which only moved.": undefined,
    "Use zod, which another manifest lists.": undefined,
    "Never call `backoff`, and use dayjs instead of moment.": undefined,
    "Give me a moment to read `backoff`.": undefined,
    "Use `useEffect` and lodash, which we never had.": undefined,
  };
  const lines = Object.keys(expected).map((text) => ({
    text: `zebra: ${text}`,
    session: "s",
    created_at: "2024-03-01",
  }));
  await box.importLines([...lines, { text: "zebra: use left-pad again", session: "t", created_at: "2024-05-01" }]);
  const { hits } = await box.json(["search", "zebra", "--limit", "20"]);
  expect(Object.fromEntries(hits.map(({ text, reason }) => [text.slice(7), reason ?? undefined]))).toStrictEqual({
    ...expected,
    "use left-pad again": undefined,
  });
});

test("a learnt rule carries the warning into the brief and Review, until what it recommends is back", async () => {
  const box = await project({ "src/retry.ts": RETRY, "package.json": manifest("moment") });
  Object.assign(box.env, PATIENT);
  const first = agent(box, "claude");
  await first.turn("From now on, always use moment for dates.");
  await first.turn("Always call `backoff` before a retry.");
  await first.end();
  expect((await box.json(["check"])).counts).toMatchObject({ contradicted: 0, unchecked: 2 });

  box.write({ "src/retry.ts": JITTER, "package.json": manifest() });
  const { contradicted } = await box.json(["review"]);
  expect(contradicted.map(({ reason }) => reason).sort()).toEqual([
    "backoff is gone from src/retry.ts",
    "moment is no longer in package.json",
  ]);
  expect(await agent(box, "codex").start()).toMatch(/learnt \(CONTRADICTED: moment is no longer in package.json\)/);
  box.git(["checkout", "."]);
  expect((await box.json(["review"])).contradicted).toEqual([]);
});

test("advice names only words of its text", () => {
  const word = fc.constantFrom(
    "use",
    "never",
    "`a_b`",
    "fooBar()",
    "moment",
    "instead of",
    ",",
    ".",
    "\n",
    "`",
    "@x/y",
    "the",
  );
  const property = fc.property(fc.array(word, { maxLength: 30 }), (words) => {
    const { symbols, packages } = adviceIn(words.join(" "));
    for (const name of [...symbols, ...packages]) expect(words.join(" ").toLowerCase()).toContain(name.toLowerCase());
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});

test("with no worker to run git, a prompt's excerpts still carry a warning", async () => {
  const box = await project({ "src/retry.ts": RETRY, "package.json": manifest("moment") });
  Object.assign(box.env, PATIENT);
  const first = agent(box, "claude");
  await first.turn("How do we format invoice dates?", "For invoice dates I recommend moment, with its UTC mode.");
  await first.turn("How do webhook deliveries wait?", "Webhook deliveries should call `backoff` and then `jitter`.");
  await first.end();
  await box.json(["index"]);
  box.write({ "src/retry.ts": JITTER, "package.json": manifest() });
  await settle(box);
  await stopWorker(box.home);
  // While something holds the socket, the hook starts no worker.
  using _broken = Bun.serve({ unix: socketPath(box.home), fetch: () => new Response(null, { status: 500 }) });
  const recalled = (prompt: string) => agent(box, "codex").prompt(prompt);
  expect(await recalled("How do we format invoice dates?")).toContain("CONTRADICTED: moment is no longer");
  expect(await recalled("How do webhook deliveries wait?")).toContain(
    "(unchecked: backoff is not in the indexed code)",
  );
});
