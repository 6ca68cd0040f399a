import { expect } from "bun:test";
import { join } from "node:path";
import { DAY_MS } from "../../src/base/time.ts";
import { agent, PATIENT } from "../hooks/agent.ts";
import { sandbox } from "../support/sandbox.ts";
import { ClaudeTranscript, CodexTranscript } from "../support/transcripts.ts";
import { browserTest, button, region, sharedBrowser, shows } from "./driving.ts";

const open = sharedBrowser();

browserTest("the client filter reaches past the first page, and says when a client has none", async () => {
  const box = await sandbox();
  const { cwd, userHome } = box;
  new CodexTranscript({ cwd, startedAt: Date.now() - DAY_MS })
    .user("Write the release notes.")
    .assistant("Done.")
    .save(userHome);
  for (let index = 0; index < 61; index++) {
    new ClaudeTranscript({ cwd }).user(`Rename column ${index}.`).assistant("Done.").save(userHome);
  }
  for (const client of ["claude", "codex"]) await box.json(["import", "--from", client, "--wait"]);
  await using view = await open(box, "conversations");
  const { page } = view;
  await shows(page.locator(".segments button"), ["All", "Claude Code", "Codex"]);
  await button(page, "Codex").click();
  await shows(region(page, "By day").locator(".excerpt"), ["Write the release notes."]);
  await shows(page.locator(".detail h2"), ["Write the release notes."]);
  await view.go("conversations?client=gemini");
  await page.getByText("No conversations with Gemini").waitFor();
  expect((await box.run(["sessions", "--client", "gemini"])).stdout).toContain("some with claude and codex");
});

browserTest("a subagent's messages open from its conversation, and lead back to it", async () => {
  const box = await sandbox({ env: PATIENT });
  const parent = agent(box, "claude");
  const child = agent(box, "claude", { parentId: parent.id });
  await parent.prompt("Have someone fix the tax code.");
  child.now().user("Fix the tax code.").assistant("It rounded twice.").save(box.userHome);
  await parent.fire("SubagentStart", { agent_id: child.id });
  await parent.stop("Fixed.");
  await using view = await open(box, "conversations");
  const { page } = view;
  await region(page, "Subagents").getByRole("link").click();
  await page.locator(".turns").getByText("It rounded twice.").waitFor();
  await page.getByRole("link", { name: "this conversation" }).click();
  await shows(page.locator(".detail h2"), ["Have someone fix the tax code."]);
});

browserTest("a ledger's list of files opens in full, and messages stand under their days", async () => {
  const box = await sandbox();
  const files = Array.from({ length: 40 }, (_, index) => `src/part-${index}.ts`);
  const transcript = new ClaudeTranscript({ cwd: box.cwd, startedAt: Date.parse("2026-03-02T12:00Z") });
  transcript.user("Split the parser into parts.");
  for (const file of files) transcript.edit(join(box.cwd, file));
  transcript.assistant("It is split.");
  Object.assign(transcript, { clock: Date.parse("2026-03-04T12:00Z") })
    .user("Now document the parts.")
    .save(box.userHome);
  await box.json(["import", "--from", "claude", "--wait"]);
  await using view = await open(box, "conversations", {}, { timezoneId: "UTC" });
  const { page } = view;
  await button(page, "and 28 more").click();
  await shows(region(page, "Ledger").locator("li"), files);
  await shows(region(page, "Ledger").locator("dt"), ["Files changed", "Last request, unanswered", "Last state"]);
  expect(await page.locator(".new-day").allTextContents()).toEqual([
    expect.stringContaining("2 Mar 2026"),
    expect.stringContaining("4 Mar 2026"),
  ]);
});
