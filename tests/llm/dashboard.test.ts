import { expect } from "bun:test";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { browserTest, button, press, sharedBrowser, shows } from "../dashboard/driving.ts";
import { agent } from "../hooks/agent.ts";
import { fakeProvider, remember, userOf } from "./servers.ts";

const open = sharedBrowser();

/** Markdown with all that must not reach the page. The browser's helper also fails a test on any outside request. */
const HOSTILE = [
  "<script>document.title = 1</script>",
  '<img src=x onerror="document.title = 1"> ![chart](https://example.invalid/chart.png)',
  "[run](javascript:alert(1)) [read](https://example.invalid/?secret) [leave](#/help)",
].join("\n\n");

async function expectInert(page: Page) {
  const shown = page.locator(".markdown");
  await shown.getByText("<script>document.title = 1</script>").waitFor();
  await shown.getByText("run read (https://example.invalid/?secret) leave").waitFor();
  expect(await shown.locator("script, img, a:not(.citation)").count()).toBe(0);
}

browserTest("a question is paid for once, through Enter, a citation, Back and a reload", async () => {
  using fake = fakeProvider();
  const user = await userOf(fake);
  const id = await remember(user, "We dropped redis because it lost jobs.");
  const { promise, resolve } = Promise.withResolvers<string>();
  fake.otherwise = () => promise;
  await using dashboard = await open(user, "ask");
  const { page } = dashboard;
  await page.getByLabel("Question").fill("why did we drop redis?");
  await page.keyboard.press("Enter");
  await page.getByText("Waiting for the model").waitFor();
  await page.keyboard.press("Enter");
  resolve(`- It **lost** jobs [${id}].\n\n${HOSTILE}`);
  await shows(page.locator(".answer .markdown li"), ["It lost jobs 1."]);
  await shows(page.locator(".answer strong"), ["lost"]);
  await expectInert(page);

  await page.locator(".citation").click();
  await page.waitForURL(new RegExp(`memory\\?id=${id}`));
  await page.goBack();
  await page.locator(".citation").waitFor();
  await page.reload();
  await page.locator(".citation").waitFor();
  expect(await page.getByLabel("Question").inputValue()).toBe("why did we drop redis?");
  expect(fake.heard).toHaveLength(1);
});

browserTest("an update shows under its own project alone, and stops with its finished pages kept", async () => {
  using fake = fakeProvider();
  const user = await userOf(fake);
  user.commit({ "a.ts": "export const a = 1;\n", "b.ts": "export const b = 2;\n" });
  const other = user.commit(
    { "c.ts": "export const c = 3;\n", "d.ts": "export const d = 4;\n" },
    join(user.root, "other"),
  );
  await user.json(["remember", "Of another project."], { cwd: other });
  [fake.script, fake.otherwise] = [[`## Interface\n\n${HOSTILE}`], () => new Promise(() => {})];
  await using dashboard = await open(user, "pages");
  const { page } = dashboard;
  await button(page, "Update the pages").click();
  await page.getByText("Writing 2 of 3").waitFor();
  await shows(page.locator(".markdown h2"), ["Interface"]);
  await expectInert(page);

  await page.getByLabel("Project").selectOption("other");
  await page.getByText("3 pages to write").waitFor();
  expect(await button(page, "Update the pages").isEnabled()).toBe(true);
  await page.getByLabel("Project").selectOption("");
  await page.reload();
  await button(page, "Stop").click();
  await page.getByText("2 pages to write").waitFor();
  await shows(page.locator(".row .one-line"), ["a.ts"]);
  expect(await page.getByRole("alert").count()).toBe(0);
  expect(fake.heard).toHaveLength(2);
});

browserTest("why an update failed stays on show until the next one", async () => {
  using fake = fakeProvider();
  const user = await userOf(fake);
  user.commit({ "a.ts": "export const a = 1;\n" });
  fake.script = [fake.failure(400, "The balance is too low.")];
  await using dashboard = await open(user, "pages");
  const { page } = dashboard;
  const failure = page.getByRole("alert").getByText("The balance is too low");
  await button(page, "Update the pages").click();
  await failure.waitFor();
  await page.reload();
  await failure.waitFor();
  await button(page, "Update the pages").click();
  await failure.waitFor({ state: "detached" });
  await page.locator(".row").first().waitFor();
});

browserTest("pages are started and followed", async () => {
  using fake = fakeProvider();
  const user = await userOf(fake);
  user.commit({ "a.ts": "export const a = 1;\n", "b.ts": "export const b = 2;\n" });
  const { promise, resolve } = Promise.withResolvers<string>();
  [fake.script, fake.otherwise] = [["On a."], () => promise];
  await using dashboard = await open(user, "pages");
  const { page } = dashboard;
  await page.getByText("3 pages to write. About").waitFor();
  await button(page, "Update the pages").click();
  await page.getByText("Writing 2 of 3: b.ts").waitFor();
  await shows(page.locator(".row .one-line"), ["a.ts"]);
  resolve("On the rest.");
  await shows(page.locator(".row .one-line"), ["The whole project", "a.ts", "b.ts"]);
});

browserTest("findings and proposals are settled in the review queue", async () => {
  using fake = fakeProvider();
  const user = await userOf(fake, "distil");
  user.commit({ "src/retry.ts": "export const TRIES = 5;\n" });
  await remember(user, "src/retry.ts tries three times.");
  fake.script = [
    { findings: [{ quote: "three", problem: "Five." }] },
    { notes: [{ kind: "note", text: "Use Postgres." }] },
  ];
  await user.json(["check", "--llm"]);
  const claude = agent(user, "claude");
  await claude.start();
  await claude.turn("Move the queue.");
  await claude.end();
  await using dashboard = await open(user, "review");
  await press(dashboard.page, "c", "Close the finding");
  await press(dashboard.page, "c", "Remember it");
  await dashboard.page.getByText("Nothing to review").waitFor();
  expect(await user.found("Postgres")).toEqual(["Use Postgres."]);
});
