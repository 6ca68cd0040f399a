import { expect } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { project, RETRY } from "../claims/project.ts";
import { sandbox } from "../support/sandbox.ts";
import { browserTest, button, press, region, sharedBrowser, shows } from "./driving.ts";

const open = sharedBrowser();
const rows = (page: Page) => page.locator("[aria-label=Entries] .excerpt");
const lead = (page: Page) => page.locator(".detail .lead");

browserTest("Memory writes, edits, rolls back, pins, supersedes and shares, and follows other writers", async () => {
  const box = await project();
  await using view = await open(box, "memory");
  const { page } = view;
  await page.getByText("No notes yet").waitFor();

  await press(page, "n", "New note");
  await page.getByLabel("Text").fill("We deploy on Mondays.");
  await page.getByLabel("Tags").fill("ops, release");
  // A stray Escape keeps the draft.
  await page.keyboard.press("Escape");
  await button(page, "Save").click();
  await shows(lead(page), ["We deploy on Mondays."]);
  const [{ id }] = (await box.json(["list"])).entries;

  await press(page, "e", "Edit");
  await page.getByLabel("Text").fill("We deploy on Fridays.");
  await box.json(["revise", id, "--importance", "5"]);
  await button(page, "Save").click();
  await shows(region(page, "History").locator(".text :is(del, ins)"), ["Mondays", "Fridays"]);
  await button(page, "Use this wording").click();
  await shows(lead(page), ["We deploy on Mondays."]);
  expect((await box.json(["get", id])).importance).toBe(5);
  expect((await box.json(["history", id])).revisions[2]).toMatchObject({ importance: 5, tags: ["ops", "release"] });

  await press(page, "p", "Pin");
  await button(page, "Unpin").waitFor();
  expect((await box.json(["get", id])).pinned).toBe(true);

  const newer = await box.save("Releases go out whenever main is green.");
  await shows(rows(page), ["Releases go out whenever main is green.", "We deploy on Mondays."]);
  await press(page, "s", "Supersede");
  await page.getByRole("dialog").getByText("whenever main is green").click();
  await shows(rows(page), ["Releases go out whenever main is green."]);
  expect((await box.json(["get", id])).superseded_by).toBe(newer);

  await page.keyboard.press("j");
  await shows(lead(page), ["Releases go out whenever main is green."]);
  await button(page, "Share").click();
  await button(page, "Unshare").waitFor();
  expect(existsSync(join(box.cwd, (await box.json(["list"])).entries[0].source))).toBe(true);

  await view.stop();
  await page.getByText("The dashboard has stopped").waitFor();
});

browserTest("Memory pages, searches and filters, and forgets and restores in bulk", async () => {
  const box = await sandbox();
  const filler = Array.from({ length: 50 }, (_, index) => ({ text: `Filler ${index}` }));
  const pear = "Pears are scratch data.";
  const plum = "Plums are scratch data.";
  await box.importLines([
    { text: pear, tags: ["scratch"], kind: "gotcha" },
    { text: plum, tags: ["scratch"] },
    ...filler,
  ]);
  await box.json(["remember", "Of another project.", "--project", "other"]);
  await using view = await open(box, "memory");
  const { page } = view;

  await press(page, "]", "Next page");
  await shows(rows(page), [plum, pear]);
  await page.keyboard.press("/");
  await page.keyboard.type("pears");
  await shows(rows(page), [pear]);
  await page.getByRole("searchbox").fill("");
  await page.getByLabel("Kind").selectOption("gotcha");
  await shows(page.locator(".list-head > span"), ["1 entry"]);
  await page.getByLabel("Kind").selectOption("");
  await page.getByLabel("Tag").selectOption("scratch");
  await shows(rows(page), [plum, pear]);

  for (const undo of [true, false]) {
    await page.getByLabel("Select all").check();
    await press(page, "F", "Forget selected");
    await page.getByText("Nothing fits").waitFor();
    if (!undo) break;
    await press(page, "u", "Undo");
    await shows(rows(page), [plum, pear]);
  }
  expect((await box.json(["list", "--state", "archived"])).total).toBe(2);
  await page.getByLabel("State").selectOption("archived");
  await shows(lead(page), [plum]);
  await press(page, "x", "Select");
  await button(page, "Restore selected").click();
  await shows(rows(page), [pear]);

  await page.getByLabel("Project").selectOption("other");
  await shows(rows(page), ["Of another project."]);
});

browserTest("Review shows the code that changed, and settles each sort of case with one key", async () => {
  const box = await project({ "src/retry.ts": RETRY, "src/old.ts": "export const old = 1;\n" });
  const stale = await box.save("`backoff` in src/retry.ts caps the wait.");
  const gone = await box.save("Settings are read in src/old.ts.");
  const ids = [];
  for (const port of [8025, 9025]) ids.push(await box.save(`Locally, all outgoing mail is caught on port ${port}.`));
  for (const rate of [100, 600]) ids.push(await box.save(`The public API allows ${rate} requests a minute per key.`));
  box.remove("src/old.ts");
  box.commit({ "src/retry.ts": RETRY.replace("5000", "4999 + 1") });
  await using view = await open(box, "review");
  const { page } = view;

  await shows(page.locator("nav .badge"), ["4"]);
  await press(page, "f", "Forget");
  await shows(page.locator(".patch .added"), ["+  return Math.min(100 * 2 ** attempt, 4999 + 1);"]);
  await region(page, "Commits since").getByText("Change src/retry.ts").waitFor();
  await press(page, "c", "Still holds");
  await region(page, "Newer").getByText("600 requests").waitFor();
  await press(page, "n", "Keep the newer");
  await region(page, "Newer").getByText("port 9025").waitFor();
  await press(page, "b", "Both hold");
  await page.getByText("Nothing to review").waitFor();

  expect(await box.verdict(stale)).toBe("fresh");
  const states = await Promise.all([gone, ...ids].map(async (id) => (await box.json(["get", id])).state));
  expect(states).toEqual(["archived", "active", "active", "superseded", "active"]);
});

browserTest("a read-only dashboard offers no edit, and a restricted one shows no text", async () => {
  const box = await sandbox();
  await box.json(["remember", "The walrus is ours."]);
  await using reading = await open(box, "memory", { MOORLINE_MODE: "read-only" });
  await shows(lead(reading.page), ["The walrus is ours."]);
  expect(await reading.page.locator("main :is([type=checkbox], .detail button, .toolbar button)").count()).toBe(0);

  await using restricted = await open(box, "memory", { MOORLINE_MODE: "restricted" });
  await restricted.page.locator(".detail").getByText("Withheld in restricted mode").waitFor();
  expect(await restricted.page.content()).not.toContain("walrus");
  await restricted.go("overview");
  await restricted.page.getByText("This page is all stored text").waitFor();
  await restricted.go("conversations");
  await restricted.page.getByText("refused in restricted mode").waitFor();
});

browserTest("an earlier wording comes back without its tags and importance, and that can be undone", async () => {
  const box = await project();
  const id = await box.save("We deploy on Mondays.", "--tag", "old");
  await box.json(["revise", id, "We deploy on Fridays.", "--tag", "new", "--importance", "5"]);
  await using view = await open(box, "memory");
  await button(view.page, "Use this wording").click();
  await shows(lead(view.page), ["We deploy on Mondays."]);
  expect(await box.json(["get", id])).toMatchObject({ tags: ["new"], importance: 5 });
  await press(view.page, "u", "Undo");
  await shows(lead(view.page), ["We deploy on Fridays."]);
});

browserTest("emptying the last page leads to the one before it", async () => {
  const box = await sandbox();
  await box.importLines(Array.from({ length: 52 }, (_, index) => ({ text: `Filler ${index}` })));
  await using view = await open(box, "memory?offset=50");
  const { page } = view;
  await shows(page.locator(".list-head > span"), ["51–52 of 52"]);
  await page.getByLabel("Select all").check();
  await press(page, "F", "Forget selected");
  await shows(page.locator(".list-head > span"), ["50 entries"]);
  await view.go("memory?offset=500");
  await page.waitForURL((url) => !url.hash.includes("offset"));
});

browserTest("the original of a shared note is not restored beside it", async () => {
  const box = await project();
  const original = await box.save("We deploy on Mondays.");
  await box.json(["share", original]);
  await using view = await open(box, "memory?state=superseded");
  const { page } = view;
  await page.getByLabel("Select all").check();
  await press(page, "R", "Restore selected");
  await page.getByText("is in use as the shared note").waitFor();
  expect(await box.found("Mondays")).toHaveLength(1);
  expect(await button(page, "Restore").count()).toBe(0);
  await page.getByText("Open the note that is in use").click();
  await button(page, "Unshare").waitFor();
});

browserTest("a repeated note gains its new tags, and a tag shows one #", async () => {
  const box = await project();
  const id = await box.save("We deploy on Mondays.", "--tag", "#12");
  await using view = await open(box, "memory");
  const { page } = view;
  await press(page, "n", "New note");
  await page.getByLabel("Text").fill("We deploy on Mondays.");
  await page.getByLabel("Tags").fill("#Foo");
  await button(page, "Save").click();
  await shows(page.locator(".facts a[href*='tag=']"), ["#12", "#foo"]);
  await shows(page.locator(".row .headline .fill"), ["#12 #foo"]);
  expect((await box.json(["list"])).entries).toMatchObject([{ id, tags: ["#12", "foo"] }]);
  expect((await box.run(["list"])).stdout).toContain(" #12 #foo");
});
