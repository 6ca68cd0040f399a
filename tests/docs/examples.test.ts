// Replays the README and the guide, so that the output they show stays true.
import { expect, test } from "bun:test";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { settle } from "../hooks/agent.ts";
import { askClaude, askCodex, noRealClients } from "../support/real-clients.ts";
import { EXECUTABLE, sandbox } from "../support/sandbox.ts";

const read = (page: string) => readFileSync(join(import.meta.dir, "../..", page), "utf8");
const README = read("README.md");
const GUIDE = read("docs/guide.md");
const ID = /\b[0-9a-f]{8}\b/g;

const blocksOf = (page: string, language: string) =>
  [...page.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, body]) => body);

/** Without what differs from run to run. */
const timeless = (text: string) =>
  text
    .replace(ID, "ID")
    .replace(/\d{4}-\d\d-\d\d/g, "DATE")
    .replace(/, [\w ]+ ago:/g, ":")
    .trim();

/** The guide's project, after Claude Code was told the correction that `page` quotes. */
async function correctedShop(page: string) {
  const user = await sandbox({ model: true, env: { MOORLINE_PROMPT_BUDGET_MS: "10000" } });
  const bin = join(user.root, "bin");
  mkdirSync(bin);
  symlinkSync(EXECUTABLE, join(bin, "moorline"));
  const env = { ...user.env, PATH: `${bin}:${user.env.PATH}` };
  const cwd = join(user.cwd, "shop");
  const shell = (script: string, folder = cwd) => Bun.$`sh -c ${script} 2>&1`.cwd(folder).env(env).nothrow().text();

  user.git(["config", "--global", "user.name", "Test"]);
  user.git(["config", "--global", "user.email", "test@example.invalid"]);
  await user.json(["setup", "--client", "claude,codex", "--yes"]);
  const makeShop = blocksOf(GUIDE, "sh").find((block) => block.startsWith("mkdir shop"));
  expect(await shell(makeShop, user.cwd)).toBe("");

  // A plain `claude -p` counts as a script, and a script teaches no rule.
  const asPerson = { cwd, env: { ...env, CLAUDE_CODE_ENTRYPOINT: "manual" } };
  await askClaude(asPerson, /^> (.+)/m.exec(page)[1], [{ say: "Understood." }]);
  await settle(user);

  async function replayConsole() {
    const realIds = new Map<string, string>();
    const steps = blocksOf(page, "console").flatMap((block) => block.split(/^\$ /m).slice(1));
    expect(steps).not.toBeEmpty();
    for (const step of steps) {
      const [command, ...lines] = step.split("\n");
      const shown = lines.join("\n");
      const output = await shell(command.replace(ID, (id) => realIds.get(id)));
      expect(timeless(output), command).toBe(timeless(shown));
      for (const [index, id] of (shown.match(ID) ?? []).entries()) realIds.set(id, output.match(ID)[index]);
    }
  }
  return { place: { cwd, env }, replayConsole };
}

test.skipIf(noRealClients)("the README shows what Codex is given, and what `check --docs` prints", async () => {
  const { place, replayConsole } = await correctedShop(README);
  const { requests } = await askCodex(
    place,
    "Commit the fix.",
    [{ say: "Done." }],
    ["--dangerously-bypass-hook-trust"],
  );
  const [given] = /<moorline-memory note.*?<\/moorline-memory>/.exec(requests[0]);
  expect(timeless(JSON.parse(`"${given}"`))).toBe(timeless(blocksOf(README, "text")[0]));
  await replayConsole();
});

test.skipIf(noRealClients)("the guide's commands print what it shows", async () => {
  const { replayConsole } = await correctedShop(GUIDE);
  await replayConsole();
});
