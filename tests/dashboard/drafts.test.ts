import { expect } from "bun:test";
import type { Page } from "playwright-core";
import { project, RETRY } from "../claims/project.ts";
import { browserTest, button, press, region, sharedBrowser, shows } from "./driving.ts";

const open = sharedBrowser();
const TEXT = "We deploy on Mondays. Staging comes first.";
const field = (page: Page) => page.getByLabel("Text", { exact: true });
const closed = (page: Page) => page.getByRole("dialog").waitFor({ state: "detached" });

browserTest("Save merges with a change made meanwhile, and overwrites a clash only when told to", async () => {
  const box = await project();
  const id = await box.save(TEXT);
  const text = async () => (await box.json(["get", id])).text;
  await using view = await open(box, "memory");
  const { page } = view;

  await press(page, "e", "Edit");
  await field(page).fill(TEXT.replace("first", "last"));
  await box.json(["revise", id, TEXT.replace("Mondays", "Fridays")]);
  await button(page, "Save").click();
  await shows(page.locator(".detail .lead"), ["We deploy on Fridays. Staging comes last."]);

  await press(page, "e", "Edit");
  await field(page).fill("We deploy on Sundays. Staging comes last.");
  await box.json(["revise", id, "We deploy on Tuesdays. Staging comes last."]);
  for (const _ of ["once", "again"]) await button(page, "Save").click();
  await page.getByText("Not saved").waitFor();
  await shows(region(page, "Changed meanwhile").locator("ins"), ["Tuesdays"]);
  expect(await text()).toContain("Tuesdays");
  await button(page, "Replace it with mine").click();
  await closed(page);
  expect(await text()).toContain("Sundays");
});

browserTest("a draft outlasts Back, reload, Escape and a mistaken Cancel", async () => {
  const box = await project();
  const id = await box.save(TEXT);
  await using view = await open(box, "review");
  const { page } = view;
  await press(page, "1", "Memory");
  await press(page, "e", "Edit");
  await field(page).fill("We deploy daily.");

  for (const _ of [1, 2, 3]) await page.keyboard.press("Escape");
  await page.goBack();
  await page.getByText("Nothing to review").waitFor();
  await box.json(["revise", id, "We never deploy."]);
  await page.reload();
  await button(page, "Cancel").click();
  await press(page, "u", "Undo");
  expect(await field(page).inputValue()).toBe("We deploy daily.");
  // It is still based on the revision that was read before the reload.
  await button(page, "Save").click();
  await page.getByText("Not saved").waitFor();
});

for (const [fate, command, way] of [
  ["archived", (id: string) => ["forget", id], "Restore it and save"],
  ["superseded", (id: string) => ["remember", "We are moving house.", "--supersedes", id], "Save as a new note"],
  ["purged", (id: string) => ["forget", id, "--purge", "--yes"], "Save as a new note"],
] as const) {
  browserTest(`in Review, typing goes on in the editor when its note is ${fate}`, async () => {
    const box = await project();
    const other = await box.save("`backoff` in src/retry.ts doubles each time.");
    const id = await box.save("`backoff` in src/retry.ts is capped.");
    box.commit({ "src/retry.ts": RETRY.replace("5000", "9000") });
    await using view = await open(box, "review");
    const { page } = view;
    await press(page, "e", "Correct it");
    await field(page).fill("Retries");

    await box.json(command(id));
    await shows(page.locator(".card .lead"), ["backoff in src/retry.ts doubles each time."]);
    await page.keyboard.type(" back off for nine seconds.");
    await button(page, way).click();
    await closed(page);
    expect(await box.found("nine")).toEqual(["Retries back off for nine seconds."]);
    expect((await box.json(["history", other])).revisions).toHaveLength(1);
  });
}

browserTest("letters meant for a field that an outside change took away are no shortcuts", async () => {
  const box = await project();
  const kept = await box.save("Invoices are queued.");
  const id = await box.save(TEXT);
  await using view = await open(box, "memory");
  const { page } = view;
  await press(page, "s", "Supersede");
  await page.keyboard.type("in");
  await box.json(["forget", id]);
  await page.locator(".detail [aria-label=Restore]").waitFor();
  await page.keyboard.type("vo");
  expect(await page.getByLabel("Find a note").inputValue()).toBe("invo");

  await box.json(["forget", id, "--purge", "--yes"]);
  await closed(page);
  await page.keyboard.type("aF2", { delay: 100 });
  expect(await page.locator("h1").textContent()).toBe("Memory");
  expect((await box.json(["get", kept])).state).toBe("active");
  await page.keyboard.press("Escape");
  await press(page, "2", "Review");
  await page.getByText("Nothing to review").waitFor();
});
