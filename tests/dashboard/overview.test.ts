import { expect } from "bun:test";
import { project } from "../claims/project.ts";
import { agent, PATIENT } from "../hooks/agent.ts";
import { sandbox } from "../support/sandbox.ts";
import { ClaudeTranscript } from "../support/transcripts.ts";
import { browserTest, button, press, region, sharedBrowser, shows } from "./driving.ts";

const open = sharedBrowser();
const RULES = ["never amend commits, the mirror rejects them", "always use pnpm here", "never touch the vendor folder"];
const NO_TABLE = "sqlalchemy.exc.OperationalError: (sqlite3.OperationalError) no such table: ledger_rows";

async function backfill(box, ...scripts: ((transcript: ClaudeTranscript) => ClaudeTranscript)[]) {
  for (const [index, script] of scripts.entries()) {
    const startedAt = Date.now() - (index + 1) * 3_600_000;
    script(new ClaudeTranscript({ cwd: box.cwd, startedAt })).save(box.userHome);
  }
  await box.json(["import", "--from", "claude", "--wait"]);
}

browserTest("it opens on the brief, open work and what is out of date, each leading to its place", async () => {
  const line = "Settings are read in `src/old.ts`.";
  const box = await project({ "src/old.ts": "export const old = 1;\n", "AGENTS.md": `# Notes\n\n${line}\n` });
  await box.save("Never push to main.", "--pin");
  await box.save("The port is set in src/old.ts.");
  await backfill(box, (talk) =>
    talk.user("Add partial refunds.").assistant("Half done.\n\nNext steps:\n- Email the credit note"),
  );
  box.remove("src/old.ts");
  box.git(["commit", "-qam", "Drop the old settings"]);
  await using view = await open(box, "");
  const { page } = view;

  await page.getByText("The exact text").click();
  await shows(region(page, "The brief").locator("pre"), [(await box.json(["brief"])).start.text]);
  await shows(region(page, "Open work").locator(".excerpt, .text"), [
    "Add partial refunds.",
    "Left to do: Email the credit note",
  ]);
  await shows(region(page, "Out of date").locator(".excerpt"), [
    "The port is set in src/old.ts.",
    "Settings are read in src/old.ts.",
  ]);

  const leads = [
    ["The brief", "Never push to main.", "Never push to main."],
    ["Open work", "Add partial refunds.", "Email the credit note"],
    ["Out of date", "AGENTS.md:3", "Your agents are still told this"],
  ];
  for (const [section, link, arrival] of leads) {
    await region(page, section).getByRole("link", { name: link }).click();
    await page.locator(".detail", { hasText: arrival }).waitFor();
    await page.goBack();
  }
});

browserTest("a learnt rule shows its source, and is kept, edited or dismissed", async () => {
  const box = await sandbox({ env: PATIENT });
  box.commit({ "README.md": "# Billing\n" });
  await backfill(
    box,
    ...RULES.map(
      (rule) => (talk) => talk.user("Fix the header.").assistant("It is fixed.").user(rule).assistant("Understood."),
    ),
  );
  await using view = await open(box, "overview");
  const { page } = view;
  const rules = region(page, "Learnt rules");
  const first = (name: string) => rules.getByRole("button", { name, exact: true }).first();
  const texts = rules.locator(".card > .text");

  await shows(texts, RULES);
  await first("Source").click();
  await shows(rules.locator(".turns .text"), ["Fix the header.", "It is fixed.", RULES[0], "Understood."]);
  for (const name of ["Keep", "Dismiss"]) {
    await first(name).click();
    await shows(texts, RULES.slice(1));
    await press(page, "u", "Undo");
    await shows(texts, RULES);
  }
  await first("Keep").click();
  await shows(texts, RULES.slice(1));
  await first("Edit").click();
  await page.getByLabel("Text", { exact: true }).fill("Install with pnpm, as npm breaks the links.");
  await button(page, "Save").click();
  await shows(texts, RULES.slice(2));
  await first("Dismiss").click();
  await shows(texts, []);

  const { entries } = await box.json(["list", "--kind", "preference"]);
  expect(entries.map(({ text, tags }) => [text, tags]).sort()).toEqual([
    ["Install with pnpm, as npm breaks the links.", []],
    [RULES[0], []],
  ]);
  await page.locator(".brief").getByText("npm breaks the links").waitFor();
});

browserTest("a learnt fix shows its source, and what is decided about it is what an agent is told", async () => {
  const box = await sandbox({ env: PATIENT });
  box.commit({ "README.md": "# Billing\n" });
  const migrated = (talk: ClaudeTranscript) =>
    talk
      .user("Seed the database.")
      .command("python seed.py", NO_TABLE, 1)
      .command("alembic upgrade head")
      .command("python seed.py", "Seeded.")
      .assistant("Done.");
  await backfill(box, migrated, migrated);
  const told = () =>
    agent(box, "claude").fire("PostToolUseFailure", {
      tool_name: "Bash",
      tool_input: { command: "python report.py" },
      error: `Exit code 1\n${NO_TABLE}`,
    });
  await using view = await open(box, "overview");
  const { page } = view;
  const fixes = region(page, "Learnt fixes");
  const decide = async (name: string, ...rest: (() => Promise<unknown>)[]) => {
    await fixes.getByRole("button", { name, exact: true }).click();
    for (const step of rest) await step();
    await fixes.getByText("None to look over").waitFor();
  };

  await fixes.getByText("Seen 2 times").waitFor();
  await button(page, "Source").click();
  await fixes.locator(".turns").getByText("Seed the database.").waitFor();
  await decide("Keep");
  expect((await box.json(["list", "--kind", "gotcha"])).entries[0].text).toContain("after `alembic upgrade head`");
  expect(await told()).toContain("alembic upgrade head");
  await press(page, "u", "Undo");

  await decide("Dismiss");
  expect(await told()).toBe("");
  await press(page, "u", "Undo");

  await decide(
    "Edit",
    () => page.getByLabel("Text", { exact: true }).fill(`On "${NO_TABLE}", run make migrate.`),
    () => button(page, "Save").click(),
  );
  await button(page, "Save").waitFor({ state: "detached" });
  expect(await told()).toContain("make migrate");
  expect(await told()).not.toContain("alembic");
});
