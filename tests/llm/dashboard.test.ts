import { expect } from "bun:test";
import { browserTest, button, press, sharedBrowser, shows } from "../dashboard/driving.ts";
import { agent } from "../hooks/agent.ts";
import { fakeProvider, remember, userOf } from "./servers.ts";

const open = sharedBrowser();

browserTest("a question is asked once, and its citations lead to the entries", async () => {
  using fake = fakeProvider();
  const user = await userOf(fake);
  const id = await remember(user, "We dropped redis because it lost jobs.");
  fake.otherwise = () => `It <b>lost</b> jobs [${id}].`;
  await using dashboard = await open(user, "ask");
  const { page } = dashboard;
  await page.getByLabel("Question").fill("why did we drop redis?");
  await page.keyboard.press("Enter");
  await shows(page.locator(".answer .lead"), ["It <b>lost</b> jobs 1."]);
  await page.locator(".citation").click();
  await page.waitForURL(new RegExp(`memory\\?id=${id}`));
  expect(fake.heard).toHaveLength(1);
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
