import { expect } from "bun:test";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { project, RETRY } from "../claims/project.ts";
import { agent } from "../hooks/agent.ts";
import { fakeProvider, remember, userOf } from "../llm/servers.ts";
import { browserTest, button, press, sharedBrowser } from "./driving.ts";

const open = sharedBrowser();
const queueHas = (page: Page, length: number) =>
  page.waitForFunction((length) => document.querySelectorAll("[aria-label=Queue] li").length === length, length);

/** Takes a decision and undoes it, after which the queue must be as it was, with the same case on show. */
async function decideAndUndo(box, page: Page, decide: () => Promise<void>) {
  const queue = async () =>
    JSON.stringify(await box.json(["review"]), (key, value) =>
      key === "revision" || key === "updated_at" ? undefined : value,
    );
  await page.locator(".card").first().waitFor();
  const before = await queue();
  const length = await page.locator("[aria-label=Queue] li").count();
  const shown = await page.locator(".card .lead").allTextContents();
  await decide();
  await queueHas(page, length - 1);
  await press(page, "u", "Undo");
  await queueHas(page, length);
  expect(await queue()).toBe(before);
  expect(await page.locator(".card .lead").allTextContents()).toEqual(shown);
}

browserTest(
  "each decision on a stale or contradicted note can be undone, unless the note has changed since",
  async () => {
    const box = await project({ "src/retry.ts": RETRY, "src/old.ts": "export const old = 1;\n" });
    const stale = await box.save("`backoff` in src/retry.ts caps the wait.");
    await box.save("Settings are read in src/old.ts.");
    box.remove("src/old.ts");
    box.commit({ "src/retry.ts": RETRY.replace("5000", "9000") });
    await using view = await open(box, "review");
    const { page } = view;

    await decideAndUndo(box, page, () => press(page, "C", "Keep, and stop checking that"));
    await decideAndUndo(box, page, () => press(page, "f", "Forget"));
    await page.keyboard.press("j");
    await button(page, "Still holds").waitFor();
    await decideAndUndo(box, page, () => press(page, "c", "Still holds"));
    await decideAndUndo(box, page, async () => {
      await press(page, "e", "Correct it");
      await page.getByLabel("Text", { exact: true }).fill("Retries wait at most nine seconds.");
      await page.keyboard.press("Control+Enter");
    });

    await press(page, "c", "Still holds");
    await queueHas(page, 1);
    await box.json(["revise", stale, "Retries are gone."]);
    await press(page, "u", "Undo");
    await page.getByText("has been changed since").waitFor();
    expect((await box.json(["get", stale])).text).toBe("Retries are gone.");
  },
);

browserTest("each decision on a shared note works on its file, and can be undone", async () => {
  const box = await project();
  const { shared } = await box.json(["remember", "`backoff` in src/retry.ts is capped.", "--share"]);
  box.commit({ "src/retry.ts": RETRY.replace("5000", "9000") });
  const file = () => readFileSync(join(box.cwd, shared.path), "utf8");
  const before = file();
  await using view = await open(box, "review");
  const { page } = view;
  await decideAndUndo(box, page, () => press(page, "c", "Still holds"));
  await decideAndUndo(box, page, async () => {
    await press(page, "e", "Correct it");
    await page.getByLabel("Text", { exact: true }).fill("Retries wait at most nine seconds.");
    await page.keyboard.press("Control+Enter");
    await page.getByText("Revised").waitFor();
    expect(file()).toContain("nine seconds");
  });
  await decideAndUndo(box, page, () => press(page, "f", "Forget"));
  expect(file()).toBe(before);
  expect(await box.found("capped")).toHaveLength(1);
});

browserTest("a shared note that loses a conflict loses its file, until that is undone", async () => {
  const box = await project();
  const { shared } = await box.json(["remember", "Locally, all outgoing mail is caught on port 8025.", "--share"]);
  await box.json(["pin", shared.id]);
  await box.save("Locally, all outgoing mail is caught on port 9025.");
  await using view = await open(box, "review");
  const { page } = view;
  await decideAndUndo(box, page, () => press(page, "n", "Keep the newer"));
  await decideAndUndo(box, page, () => press(page, "o", "Keep the older"));
  await press(page, "n", "Keep the newer");
  await queueHas(page, 0);
  expect(existsSync(join(box.cwd, shared.path))).toBe(false);

  const elsewhere = join(box.root, "elsewhere.md");
  symlinkSync(elsewhere, join(box.cwd, shared.path));
  await press(page, "u", "Undo");
  await page.getByText("That was not undone").waitFor();
  expect(existsSync(elsewhere)).toBe(false);
});

browserTest(
  "a model's doubt and its verdict on a pair are shown as text, and a doubted note is corrected",
  async () => {
    using fake = fakeProvider();
    const user = await userOf(fake, "verdicts");
    const markup = "<img src=x> It is five.";
    user.commit({ "src/retry.ts": "export const TRIES = 5;\n" });
    const id = await remember(user, "src/retry.ts tries three times.");
    fake.script = [{ findings: [{ quote: "three", problem: markup }] }];
    await user.json(["check", "--llm"]);
    for (const port of [8025, 9025]) await remember(user, `Locally, all outgoing mail is caught on port ${port}.`);
    fake.script = [{ verdicts: [{ pair: 1, verdict: "compatible", reason: markup }] }];
    await user.json(["conflicts"]);
    await using view = await open(user, "review");
    const { page } = view;

    await page.getByText(`verdict is "compatible": ${markup}`).waitFor();
    await press(page, "b", "Both hold");
    await page.locator(".facts").getByText(markup).waitFor();
    expect(await page.locator("main img").count()).toBe(0);
    await press(page, "e", "Correct it");
    await page.getByLabel("Text", { exact: true }).fill("src/retry.ts tries five times.");
    await page.keyboard.press("Control+Enter");
    await page.locator(".card").getByText("tries five times").waitFor();
    await press(page, "c", "Close the finding");
    await page.getByText("Nothing to review").waitFor();
    expect((await user.json(["get", id])).text).toBe("src/retry.ts tries five times.");
  },
);

browserTest("each decision on a guessed or declared conflict can be undone, pins included", async () => {
  const box = await project();
  const older = await box.save("Locally, all outgoing mail is caught on port 8025.", "--pin");
  const newer = await box.save("Locally, all outgoing mail is caught on port 9025.");
  await using view = await open(box, "review");
  const { page } = view;
  await decideAndUndo(box, page, () => press(page, "n", "Keep the newer"));
  await decideAndUndo(box, page, () => press(page, "o", "Keep the older"));
  await decideAndUndo(box, page, () => press(page, "b", "Both hold"));

  await box.json(["link", newer, older, "--type", "contradicts", "--reason", "Two ports"]);
  await page.getByText("contradict each other").waitFor();
  await decideAndUndo(box, page, () => press(page, "b", "Both hold"));
  await press(page, "n", "Keep the newer");
  await queueHas(page, 0);
  expect((await box.json(["get", newer])).pinned).toBe(true);
});

browserTest("a double click or a held key settles one case", async () => {
  const box = await project();
  for (const trait of ["doubles", "is capped", "has no jitter", "takes a count", "starts low"]) {
    await box.save(`\`backoff\` in src/retry.ts ${trait}.`, "--key", trait);
  }
  box.commit({ "src/retry.ts": RETRY.replace("5000", "9000") });
  await using view = await open(box, "review");
  const { page } = view;
  const ready = (name: string) => page.locator(`[aria-label="${name}"][aria-disabled=false]`).waitFor();
  /** The next case is ready for the second half of the gesture, which is the worst that can happen. */
  async function settlesOne(left: number, begin: () => Promise<unknown>, goOn: () => Promise<unknown>) {
    await ready("Forget");
    await begin();
    await queueHas(page, left);
    await ready("Forget");
    await goOn();
    await ready("Forget");
    expect((await box.json(["review"])).counts.stale).toBe(left);
  }

  const secondClick = async () => {
    await button(page, "Forget").hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
  };
  await settlesOne(4, () => button(page, "Forget").click(), secondClick);
  const hold = () => page.keyboard.down("f");
  await settlesOne(3, hold, hold);
  await page.keyboard.up("f");

  // Presses that do not say that they repeat: each comes the moment that the page changes.
  await page.evaluate(() => {
    const confirm = () => document.querySelector("[aria-label='Still holds']")?.click();
    new MutationObserver(confirm).observe(document.querySelector("[aria-label=Queue]"), { childList: true });
    confirm();
  });
  await queueHas(page, 2);
  await ready("Forget");
  expect((await box.json(["review"])).counts.stale).toBe(2);
});

browserTest("each decision on a model's finding or proposal can be undone", async () => {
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
  const { page } = dashboard;
  const counts = async () => (await user.json(["review"])).counts;
  async function settleAndUndo(key: string, name: string) {
    const before = await counts();
    await press(page, key, name);
    await button(page, name).waitFor({ state: "detached" });
    await press(page, "u", "Undo");
    await button(page, name).waitFor();
    expect(await counts()).toEqual(before);
  }
  await settleAndUndo("c", "Close the finding");
  await press(page, "c", "Close the finding");
  await settleAndUndo("f", "Drop it");
  await settleAndUndo("c", "Remember it");
  expect(await user.found("Postgres")).toEqual([]);
  await press(page, "c", "Remember it");
  await page.getByText("Nothing to review").waitFor();
  expect(await user.found("Postgres")).toEqual(["Use Postgres."]);
});

browserTest("an outdated line of an instruction file is shown as text, until it is corrected", async () => {
  const line = "Settings are <img src=x> read in `src/old.ts`.";
  const box = await project({ "src/old.ts": "export const old = 1;\n", "AGENTS.md": `# Notes\n\n${line}\n` });
  await box.save("Releases go out on Tuesdays.");
  box.remove("src/old.ts");
  box.git(["commit", "-qam", "Drop the old settings"]);
  await using view = await open(box, "review");
  const { page } = view;
  await queueHas(page, 1);
  await page.getByText("Instructions 1").waitFor();
  const shown = await page.getByLabel("Case").textContent();
  for (const part of ["AGENTS.md:3", "<img src=x>", "src/old.ts is gone", "Drop the old settings"]) {
    expect(shown).toContain(part);
  }
  box.write({ "AGENTS.md": "# Notes\n" });
  await page.reload();
  await page.getByText("Nothing to review").waitFor();
});
