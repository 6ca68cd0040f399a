import { expect } from "bun:test";
import { browserTest, region, sharedBrowser, shows } from "../dashboard/driving.ts";
import { pair } from "./pair.ts";

const open = sharedBrowser();

browserTest("the dashboard follows a collaboration, keeps a draft sealed and shows markup as text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const { box, claude, codex } = await pair("full", markup);
  await using view = await open(box, "collab");
  const { page } = view;
  const step = page.locator("[aria-current=step]");
  const messages = region(page, "Messages");

  await shows(page.locator(".detail h2"), [markup]);
  await claude.send("draft", { text: markup });
  await shows(page.locator(".row .badge"), ["waiting for codex"]);
  await messages.getByText("sealed until both are in").waitFor();
  expect(await messages.textContent()).not.toContain(markup);

  await codex.send("draft", { text: "Sum the rows." });
  await shows(step, ["synthesis"]);
  await shows(messages.locator(".text"), [markup, "Sum the rows."]);
});

browserTest("a long task leaves the state in view, and opens in full", async () => {
  const task = Array.from({ length: 60 }, (_, index) => `Step ${index}: refunds may be partial.`).join("\n");
  const { box } = await pair("full", task);
  await using view = await open(box, "collab", {}, { viewport: { width: 1000, height: 500 } });
  const { page } = view;
  expect((await page.getByText("Next", { exact: true }).boundingBox()).y).toBeLessThan(300);
  await page.getByText("The whole task").click();
  await page.locator("details").getByText("Step 59").waitFor();
});
