import { expect, test } from "bun:test";
import { join } from "node:path";
import SKILL from "../../assets/plugin/skills/moorline/SKILL.md" with { type: "text" };
import { readReceipt, writeReceipt } from "../../src/agents/setup/receipt.ts";
import { machine } from "./machine.ts";

const PATH = ".claude/skills/moorline/SKILL.md";
const OLDER = SKILL.replace("## Recall", "## Looking things up");

/** A machine on which an older release installed the skill, and the user then made `edit`. */
function afterOlderRelease(edit: (text: string) => string) {
  const user = machine();
  user.setup("claude");
  const home = join(user.home, ".moorline");
  writeReceipt(home, "claude", { ...readReceipt(home, "claude"), shipped: { "skills/moorline/SKILL.md": OLDER } });
  user.write({ [PATH]: edit(OLDER) });
  return user;
}

test("an upgrade merges our changes into an edited copy, which uninstall then keeps", () => {
  const user = afterOlderRelease((text) => `${text}\nWrite notes in French.\n`);
  user.setup("claude");
  expect(user.read(PATH)).toBe(`${SKILL}\nWrite notes in French.\n`);
  expect(user.uninstall()[0].notices.join()).toContain("has your edits");
  expect(user.read(PATH)).toContain("French");
});

test("a copy that an editor saved with CRLF is merged too, and keeps its line ends", () => {
  const user = afterOlderRelease((text) => text.replaceAll("\n", "\r\n"));
  user.setup("claude");
  expect(user.read(PATH)).toBe(SKILL.replaceAll("\n", "\r\n"));
});

test("on a conflict the user's file stays, ours goes beside it, and the next run is quiet", () => {
  const edit = (text: string) => text.replace("## Looking things up", "## Finding");
  const user = afterOlderRelease(edit);
  expect(user.setup("claude")[0].notices.join()).toContain("SKILL.md.new");
  expect([user.read(PATH), user.read(`${PATH}.new`)]).toEqual([edit(OLDER), SKILL]);
  expect(user.setup("claude")[0]).toMatchObject({ changes: [], notices: [] });
});

test("a skill of the same name that we did not install is never overwritten", () => {
  const user = machine({ [PATH]: "My own skill.\n" });
  const before = user.snapshot();
  user.setup("claude");
  expect(user.read(PATH)).toBe("My own skill.\n");
  user.uninstall();
  expect(user.snapshot()).toEqual(before);
});

test("declining the skill removes it for good", () => {
  const user = machine();
  user.setup("claude");
  user.setup("claude", { skill: false });
  user.setup("claude");
  expect(Object.keys(user.snapshot())).not.toContain(PATH);
});
