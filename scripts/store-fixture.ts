// Has this version write a store, which every later one must be able to migrate. Run it for each release.
// Usage: bun run build && bun scripts/store-fixture.ts

import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { VERSION } from "../src/base/self.ts";
import { agent, PATIENT } from "../tests/hooks/agent.ts";
import { approve } from "../tests/support/approving.ts";
import { endSandboxes, sandbox } from "../tests/support/sandbox.ts";

const folder = join(import.meta.dir, "../tests/fixtures/stores", VERSION);
process.env.MOORLINE_TEST_ROOT = mkdtempSync(join(tmpdir(), "moorline-"));
const box = await sandbox({ model: true, env: PATIENT });
const note = async (...args: string[]): Promise<string> => (await box.json(["remember", ...args])).id;

box.commit({ "src/bill.ts": "export function total(cents: number[]) {\n  return Math.sumPrecise(cents);\n}\n" });
const cited = await note("Sums are made in `total` in src/bill.ts", "--kind", "decision", "--tag", "billing");
await box.json(["revise", cited, "Sums are rounded in `total` in src/bill.ts"]);
const replaced = await note("Staging runs 4.1", "--topic", "deploys");
await box.json(["link", await note("Staging runs 4.2", "--supersedes", replaced, "--pin"), cited]);
await note("認証トークンの更新 is done nightly", "--global", "--kind", "gotcha");
await box.json(["forget", await note("An archived note")]);
await box.json(["forget", await note("A purged note"), "--purge", "--yes"]);
await box.json(["fact", "add", "billing", "uses", "Postgres"]);
await approve(box, "true");
await box.json(["verify", await note("The build passes", "--verify", "true")]);
await box.json(["share", await note("Invoices are never deleted")]);
await box.importLines([{ text: "An imported remark", session: "chat", speaker: "user" }]);
await agent(box, "claude").turn("We ship on Fridays.", "Noted.");
await agent(box, "codex").turn("Where are sums made?", "In src/bill.ts.");
await box.json(["collab", "start", "Add refunds", "--mode", "full"]);
await box.json(["index", "--wait"]);

const { path } = await box.json(["backup"]);
await Bun.write(join(folder, "store.zst"), Bun.zstdCompressSync(readFileSync(path), { level: 19 }));
await Bun.write(join(folder, "export.jsonl"), (await box.run(["export", "--all"], { cwd: box.userHome })).stdout);
await endSandboxes();
rmSync(process.env.MOORLINE_TEST_ROOT, { recursive: true });
console.log(`Wrote ${folder}.`);
