import { expect, test } from "bun:test";
import { EXECUTABLE, sandbox } from "../support/sandbox.ts";
import { onTerminal } from "../support/terminal.ts";
import { ClaudeTranscript } from "../support/transcripts.ts";

test("setup ends with what the history taught, and each command that it names shows that", async () => {
  const box = await sandbox();
  box.commit({ "lib/old.ts": "old", "lib/kept.ts": "kept", "AGENTS.md": "- The entry point is `lib/old.ts`.\n" });
  box.git(["rm", "-q", "lib/old.ts"]);
  box.commit({});
  for (const request of ["no, never amend commits - the mirror rejects them", "Build it."]) {
    new ClaudeTranscript({ cwd: box.cwd })
      .user(request)
      .command("make", "error: the schema cache is older than schema.graphql", 2)
      .command("make codegen")
      .command("make")
      .command("make docs", "error: nobody ever mended this one", 2)
      .save(box.userHome);
  }
  using terminal = onTerminal(box, [EXECUTABLE, "setup", "--no-model"]);
  await terminal.press("", "Make these changes?");
  await terminal.press("y", "Make that history searchable?");
  await terminal.press("y", "1 rule learnt");
  expect(await terminal.exited).toBe(0);

  const { stderr } = await box.run(["setup", "--no-model"]);
  const shownBy = async (what: string) => {
    const [, command = ""] = new RegExp(`^  ${what}.*  moorline (.*)`, "m").exec(stderr) ?? [];
    return (await box.run(command.split(" "))).stdout;
  };
  expect(await shownBy("2 conversations in 1 project")).toContain("Build it.");
  expect(await shownBy("1 rule ")).toContain("never amend commits");
  expect(await shownBy("1 fix ")).toMatch(/^\w{8} .*\n {2}`make` gave .* It passed after `make codegen`\.\n$/);
  expect(await shownBy("1 outdated instruction line")).toContain("lib/old.ts is gone");
  expect(await shownBy("See what an agent is told")).toContain("never amend commits");
  expect((await box.json(["setup", "--no-model"])).found).toEqual({
    conversations: 2,
    projects: 1,
    rules: 1,
    fixes: 1,
  });
  expect((await box.run(["list", "--fixes"], { env: { MOORLINE_MODE: "restricted" } })).code).toBe(1);
});
