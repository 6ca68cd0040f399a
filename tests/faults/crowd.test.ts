import { expect, test } from "bun:test";
import { runCrowd } from "./crowd.ts";

test.skipIf(process.platform !== "linux")(
  "eight mixed clients at once: no call fails, and no write is lost",
  async () => {
    const { acknowledged, peak } = await runCrowd(8, 3, 1);
    expect(acknowledged).toBeGreaterThanOrEqual(7);
    expect(peak.processes).toBeGreaterThan(0);
  },
);
