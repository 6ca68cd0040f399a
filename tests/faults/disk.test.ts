import { expect, test } from "bun:test";
import { join } from "node:path";

const canMount = Bun.which("unshare") && Bun.spawnSync(["unshare", "-rm", "true"]).success;

test.skipIf(!canMount)("a full disk and a read-only home, in a mount namespace", async () => {
  const cases = join(import.meta.dir, "disk.cases.ts");
  const child = Bun.spawn(["unshare", "-rm", process.execPath, "test", "--timeout=170000", cases], { stderr: "pipe" });
  const [report, code] = await Promise.all([child.stderr.text(), child.exited]);
  expect(code, report).toBe(0);
  expect(report).toContain("8 pass");
});
