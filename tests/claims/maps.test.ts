import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { project } from "./project.ts";

const FILES = {
  "src/pay/charge.ts": "charge\n",
  "src/pay/réfund.ts": "refund\n",
  "src/main.ts": "main\n",
  ".gitignore": "*.log\n",
};

test("a map loads as FRESH, as STALE with what changed, or as SCOUT REQUIRED", async () => {
  const { json, run, save, write, remove, verdict, cwd } = await project(FILES);
  expect((await json(["map", "src/pay"])).status).toBe("SCOUT REQUIRED");
  symlinkSync("/nowhere", join(cwd, "src/pay/link"));
  const id = await save("Charges come first, then refunds", "--area", "./src/pay/");
  write({ "src/main.ts": "other", "src/pay/debug.log": "ignored" });
  expect(await json(["map", "src/pay"])).toMatchObject({
    status: "FRESH",
    id,
    text: "Charges come first, then refunds",
  });
  expect((await json(["map", "pay"])).others).toEqual(["src/pay"]);

  write({ "src/pay/tax/vat.ts": "vat" });
  expect(await verdict(id)).toBe("stale: 1 new file: src/pay/tax/vat.ts");
  write({ "src/pay/réfund.ts": "changed" });
  remove("src/pay/charge.ts");
  expect((await run(["map", "src/pay"])).stdout).toStartWith(
    "Map of src/pay: STALE\nChanged: src/pay/réfund.ts\nNew: src/pay/tax/vat.ts\nDeleted: src/pay/charge.ts\n",
  );
  expect(await verdict(id)).toStartWith("stale");

  expect(await save("Refunds and tax", "--area", "src/pay")).toBe(id);
  expect(await json(["map", "src/pay"])).toMatchObject({
    status: "FRESH",
    files: expect.arrayContaining(["src/pay/tax/vat.ts"]),
  });
  remove("src/pay");
  expect(await json(["map", "src/pay"])).toMatchObject({
    status: "SCOUT REQUIRED",
    reason: "every file of its map is gone",
  });
});

test("an agent maps a named area, which new files beside its own make stale until it is confirmed", async () => {
  const { mcp, json, write } = await project(FILES);
  const { call } = await mcp();
  expect((await call("remember", { text: "How we bill", area: "Billing" })).text).toContain("needs at least one file");
  await call("remember", { text: "How we bill", area: "Billing", files: ["src/pay/charge.ts"] });
  write({ "src/elsewhere.ts": "x", "src/pay/réfund.ts": "not covered" });
  expect((await json(["map", "billing"])).status).toBe("FRESH");
  write({ "src/pay/invoice.ts": "x" });
  const { id, added } = await json(["map", "billing"]);
  expect(added).toEqual(["src/pay/invoice.ts"]);
  await call("revise", { id, confirm: true });
  expect((await json(["map", "billing"])).status).toBe("FRESH");
});

test("restricted mode gives a map's status and nothing that was stored", async () => {
  const { run, save, write } = await project(FILES);
  await save("Charges come first", "--area", "billing", "--file", "src/pay");
  write({ "src/pay/charge.ts": "changed" });
  const { stdout } = await run(["map", "billing", "--json"], { env: { MOORLINE_MODE: "restricted" } });
  expect(JSON.parse(stdout).status).toBe("STALE");
  expect(stdout).not.toMatch(/charge/i);
});
