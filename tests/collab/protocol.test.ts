import { expect, test } from "bun:test";
import { join } from "node:path";
import { pair, planId, repository, TASKS } from "./pair.ts";

test("a review takes three moves, and leaves a note and a line in the report", async () => {
  const { box, id, head, commit, claude, codex } = await pair();
  const base = box.git(["rev-parse", "main"]).slice(0, 8);
  expect(await codex.look()).toMatch(
    new RegExp(`Your turn.*Refunds may be partial.*${base}..${head.slice(0, 8)}`, "s"),
  );
  const fixed = commit();
  await codex.send("review_fix", { head: fixed.slice(0, 7) });
  expect(await claude.look()).toContain("1 new commit");
  await claude.send("review_local", { head: fixed });
  await claude.send("review_final", { head: fixed, url: "https://example.com/pull/1" });
  expect((await box.json(["get", id])).text).toMatch(/^Review completed on refunds.*1 of them from review.*pull\/1$/s);

  await box.json(["collab", "end", id]);
  expect(await box.json(["collab", "end", id])).toMatchObject({ created: false, outcome: "completed" });
  const { collaborations } = await box.json(["report"]);
  expect(collaborations).toMatchObject([{ mode: "review", phase: "ended", code_reviews: 3, fix_commits: 1 }]);
});

test("no door shows a draft until both are in", async () => {
  const { box, id, claude, codex } = await pair("full");
  const text = "Use a zeppelin ledger.";
  await claude.send("draft", { text });
  const commands = [["collab", "status", id, "--full"], ["search", "ledger"], ["export", "--all"], ["list"]];
  const seen = [
    await codex.look(),
    (await codex.server.call("collab_status", { id, message: 1 })).text,
    JSON.stringify(await box.json(["collab", "handoff", id, "--seat", "codex"])),
    ...(await Promise.all(commands.map(async (args) => (await box.run([...args, "--json"])).stdout))),
  ].join("\n");
  expect(seen).toContain("sealed");
  expect(seen).not.toMatch(new RegExp(`zeppelin|${planId(text)}`));
  await codex.send("draft", { text: "Sum the rows." });
  expect((await codex.server.call("collab_status", { id, message: 1 })).text).toContain(text);
});

test("the second review ends the planning whatever its verdict, and the locked plan is a decision", async () => {
  const { box, claude, codex, status } = await pair("full");
  await codex.send("draft", { text: "B" });
  await claude.send("draft", { text: "A" });
  for (const [text, phase] of Object.entries({ First: "synthesis", Second: "finalize" })) {
    await claude.send("canonical", { text });
    expect(await codex.refused("review", { plan: planId("A"), verdict: "approve" })).toContain(planId(text));
    expect(await codex.send("review", { plan: planId(text), verdict: "request_changes", text: "No" })).toContain(phase);
  }
  await claude.send("final", { text: "Change `refund.ts` to keep a total." });
  box.commit({ "refund.ts": "export const total = 0;\n" });
  const { plan } = await status();
  expect(await box.json(["get", plan.note])).toMatchObject({ kind: "decision", status: "unchecked" });
  await claude.send("abandon", { text: "The provider does it now." });
  expect(await box.json(["get", plan.note])).toMatchObject({ state: "archived" });
});

test("a wrong sender, topic, field or commit is refused with what is expected, and changes nothing", async () => {
  const { box, head: old, commit, claude, codex, status } = await pair();
  const head = commit();
  const before = await status();
  const refusals = {
    "claude does not have the turn": claude.refused("review_fix", { head }),
    "draft cannot be sent now": codex.refused("draft", { text: "A plan" }),
    "needs head": codex.refused("review_fix"),
    "takes no text": codex.refused("review_fix", { head, text: "Trust me" }),
    "is not a commit id": codex.refused("review_fix", { head: "--all" }),
    "Git finds no commit": codex.refused("review_fix", { head: "0123456789" }),
    "is not the last commit": codex.refused("review_fix", { head: old }),
    "may report only": claude.refused("failure", { text: "Bored" }),
    "over the limit of 2048": codex.refused("failure", { text: "x".repeat(2049) }),
    "end cannot be sent now": claude.refused("end"),
  };
  for (const [reason, answer] of Object.entries(refusals)) {
    expect(await answer).toMatch(new RegExp(`${reason}.*Next: codex to send review_fix`, "s"));
  }
  expect(await codex.refused("review_fix", { head, agent: "gemini" })).toContain("is not an agent of");
  box.git(["reset", "-q", "--hard", "main"]);
  expect(await codex.refused("review_fix", { head: commit() })).toContain("does not descend");
  expect(await status()).toEqual(before);
});

test("tasks need the locked plan and criteria, and the implementer must commit", async () => {
  const { head, commit, claude, codex, lock } = await pair("full");
  const plan = await lock();
  const sixteen = Array.from({ length: 16 }, (_, index) => `${index + 1}. Task\n- Done`).join("\n");
  const faults = {
    "The final plan is": { plan: "00000000" },
    "no acceptance criterion": { text: "1. Refund" },
    "must rise": { text: "2. A\n- a\n1. B\n- b" },
    "takes 1 to 15": { text: sixteen },
    "within the repository": { file: "../plan.md" },
  };
  for (const [reason, fault] of Object.entries(faults)) {
    expect(await claude.refused("tasks", { plan, text: TASKS, ...fault })).toContain(reason);
  }
  await claude.send("assign", { implementer: "codex" });
  await claude.send("tasks", { plan, text: `\uFEFF${TASKS.replaceAll("\n", "\r\n")}` });
  expect(await codex.look()).toMatch(new RegExp(`Your turn.*running total.*${TASKS}`, "s"));
  expect(await codex.refused("implemented", { head })).toContain("Commit the work first");
  expect(await codex.send("implemented", { head: commit() })).toContain("is in review_fix");
});

test("a failure of tooling passes the turn, the third stops the work, and the fifth is final", async () => {
  const { box, id, claude, codex, status } = await pair();
  const fail = (agent, attempt: number) => agent.send("failure", { cause: "sandbox", text: `Denied ${attempt}` });
  expect(await fail(codex, 1)).toContain("claude to send review_fix");
  expect(await fail(codex, 1)).toContain("changes nothing");
  await fail(claude, 2);
  expect(await fail(codex, 3)).toContain("Send resume");
  await box.json(["collab", "send", id, "resume"]);
  await fail(codex, 4);
  await fail(claude, 5);
  const again = await box.run(["collab", "send", id, "resume"]);
  expect(again).toMatchObject({ code: 1, stderr: expect.stringContaining("cannot be resumed") });
  expect(await status()).toMatchObject({ phase: "failed", tally: { failures: 5 } });
});

test("two collaborations run at once, between any names, and one outlives its worktree", async () => {
  const { box, head } = await repository();
  const tree = join(box.root, "exports");
  box.git(["worktree", "add", "-q", "-b", "exports", tree]);
  const start = (task: string, ...flags: string[]) =>
    box.json(["collab", "start", task, "--lead", "Zoë", "--reviewer", "gemini", ...flags]);
  const first = await start("Refunds");
  const second = await start("Exports", "--branch", "exports");
  expect(second.worktree).toBe(tree);
  expect(await start("Refunds")).toMatchObject({ id: first.id, created: false });
  expect((await box.run(["collab", "wait", "--as", "gemini"])).stderr).toContain("Several collaborations are open");

  box.git(["worktree", "remove", tree]);
  await box.json(["collab", "send", second.id, "review_fix", "--as", "gemini", "--head", head]);
  const { collaborations } = await box.json(["collab", "status"]);
  expect(collaborations.map(({ task, turn }) => [task, ...turn])).toEqual([
    ["Exports", "zoë"],
    ["Refunds", "gemini"],
  ]);
});

test("a start with nothing to review, or outside git, says what to do", async () => {
  const { box } = await repository();
  const start = async (flags: string[], cwd?: string) =>
    (await box.run(["collab", "start", "T", ...flags], { cwd })).stderr;
  expect(await start(["--branch", "main"])).toContain("no commits of its own");
  expect(await start(["--branch", "nowhere"])).toContain("has no branch");
  expect(await start(["--lead", "codex", "--reviewer", "Codex"])).toContain("different names");
  expect(await start([], box.userHome)).toContain("needs a git repository");
  expect((await box.json(["collab", "status", "--all-projects"])).collaborations).toEqual([]);
});
