import { expect } from "bun:test";
import type { Page } from "playwright-core";
import { project, RETRY } from "../claims/project.ts";
import { ClaudeTranscript } from "../support/transcripts.ts";
import { browserTest, button, sharedBrowser } from "./driving.ts";

const open = sharedBrowser();
const WIDTH = 375;
const PHONE = { viewport: { width: WIDTH, height: 700 } };

/** The elements that stick out of the window, or make a pane scroll sideways. */
const overflowing = (page: Page) =>
  page.evaluate(() =>
    [...document.querySelectorAll("html, main, .scroll")]
      .filter((each) => each.scrollWidth > each.clientWidth + 1)
      .map((each) => `${each.localName}.${each.className}`),
  );

browserTest("on a phone the project is named, and a list and its detail each get the whole width", async () => {
  const box = await project();
  const id = await box.save("`backoff` in src/retry.ts caps the wait.");
  box.commit({ "src/retry.ts": RETRY.replace("5000", "9000") });
  new ClaudeTranscript({ cwd: box.cwd }).user("Cap the retry delay.").assistant("It is capped.").save(box.userHome);
  await box.json(["import", "--from", "claude", "--wait"]);
  await box.json(["project", "rename", "project", "ledgerline"]);
  await using view = await open(box, "memory", {}, PHONE);
  const { page } = view;
  const detail = page.locator(".detail");

  await page.locator("option:checked", { hasText: "ledgerline" }).waitFor({ state: "attached" });
  expect((await page.getByLabel("Project").boundingBox()).width).toBeGreaterThan(80);
  for (const panel of ["Memory", "Review", "Conversations"]) {
    await page.getByRole("link", { name: panel, exact: true }).click();
    await page.locator("h1", { hasText: panel }).waitFor();
    for (const goBack of [() => page.goBack(), () => button(page, "Back to the list").click()]) {
      await page.locator(".row").click();
      await detail.waitFor();
      expect((await detail.boundingBox()).width).toBeGreaterThan(WIDTH - 20);
      expect(await overflowing(page)).toEqual([]);
      await goBack();
      await detail.waitFor({ state: "hidden" });
    }
  }
  await view.go(`memory?id=${id}`);
  await detail.getByText("The code that changed").waitFor();

  const places = { overview: ".brief", "query?q=backoff": ".explanation", graph: ".side .facts", usage: ".tiles" };
  for (const [address, selector] of Object.entries(places)) {
    await view.go(address);
    await page.locator(selector).first().waitFor();
    expect(await overflowing(page)).toEqual([]);
  }
});
