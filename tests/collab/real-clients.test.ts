// The two clients run at the same time. Every id that a scripted model sends is quoted from what its client showed it.
import { expect, test } from "bun:test";
import { CRASH } from "../support/mock-model.ts";
import {
  askClaude,
  askCodex,
  claudeCalls,
  codexCalls,
  noRealClients,
  REAL_CLIENT_TIMEOUT_MS,
} from "../support/real-clients.ts";
import { eventually } from "../support/sandbox.ts";
import { repository, TASKS } from "./pair.ts";

/** The mock model charges this for every request. */
const TOKENS = 55;
const QUOTED = {
  id: "«([0-9a-f]{8}) is in »",
  plan: "«with plan ([0-9a-f]{8})»",
  head: "«HEAD=([0-9a-f]{40})»",
  token: "«with token ([0-9a-f]{24})»",
  handle: "«(codex@[0-9a-f]{8})»",
};
const { id, plan, head } = QUOTED;
const CLAUDE_FLAGS = ["--allowedTools", "Bash"];
// Codex's usual sandbox keeps .git read-only.
const CODEX_FLAGS = [
  ...["--sandbox", "danger-full-access", "--dangerously-bypass-hook-trust"],
  ...["-c", "mcp_servers.moorline.required=true"],
];
const PATIENT = '// @exec: {"yield_time_ms": 290000}\n';

const committing = (file: string) =>
  `echo done > ${file} && git add . && git commit -qm 'Add ${file}' && git log -1 --format=HEAD=%H`;
const claude = {
  sends: (topic: string, input = {}) => claudeCalls("collab_send", { id, topic, wait: true, ...input }),
  runs: (command: string) => ({ tool: "Bash", input: { command } }),
};
const codex = {
  calls: (tool: string, input = {}) => ({ tool: "exec", input: PATIENT + codexCalls(tool, input).input }),
  sends: (topic: string, input = {}) => codex.calls("collab_send", { id, topic, wait: true, ...input }),
  runs: (cmd: string) => ({ tool: "exec", input: `text(await tools.exec_command(${JSON.stringify({ cmd })}))` }),
};

async function project() {
  const { box } = await repository();
  box.git(["config", "user.name", "Test"]);
  box.git(["config", "user.email", "test@example.invalid"]);
  await box.json(["setup", "--client", "claude,codex", "--collab", "--no-model"]);
  const status = async () => (await box.json(["collab", "status"])).collaborations[0];
  return { box, status };
}

test.skipIf(noRealClients)(
  "Claude Code and Codex carry a task from drafts to completion",
  async () => {
    const { box, status } = await project();
    const leading = askClaude(
      box,
      "/moorline-collab full Add partial refunds",
      [
        claudeCalls("collab_start", { task: "Add partial refunds", mode: "full" }),
        claude.sends("draft", { id: "«Started ([0-9a-f]{8})»", text: "Keep a running total." }),
        claude.sends("canonical", { text: "Keep a total, checked against the rows." }),
        claude.sends("canonical", { text: "Keep a total in cents, checked against the rows." }),
        claude.sends("final", { plan }),
        claude.sends("tasks", { plan, text: TASKS }),
        claude.runs(committing("partial.ts")),
        claude.sends("implemented", { head }),
        claude.runs("git log -1 --format=HEAD=%H"),
        claude.sends("review_local", { head }),
        claude.sends("review_final", { head }),
      ],
      CLAUDE_FLAGS,
    );
    await eventually(async () => Bun.deepEquals((await status())?.turn, ["codex"]));
    const reviewing = askCodex(
      box,
      "$moorline-collab join",
      [
        codex.calls("collab_wait"),
        codex.sends("draft", { text: "Sum the refund rows." }),
        codex.sends("review", { plan, verdict: "request_changes", text: "Count in cents." }),
        codex.sends("review", { plan, verdict: "approve" }),
        codex.runs(committing("cents.ts")),
        codex.sends("review_fix", { head }),
      ],
      CODEX_FLAGS,
    );
    const [lead, reviewer] = (await Promise.all([leading, reviewing])).map(({ requests }) => requests);

    const done = await status();
    expect(done).toMatchObject({ phase: "complete", head: box.git(["rev-parse", "HEAD"]) });
    expect(box.git(["log", "--format=%s", `${done.base}..`])).toBe("Add cents.ts\nAdd partial.ts");
    expect(reviewer.slice(0, 2).join()).not.toContain("running total");
    expect(reviewer[2]).toContain("running total");
    expect(lead[2]).toContain("Sum the refund rows.");
    for (const [first] of [lead, reviewer]) {
      for (const part of ["The server keeps the turns", "moorline-implement", "moorline-reviewer"]) {
        expect(first.includes(part), part).toBe(true);
      }
    }

    expect((await box.json(["get", done.plan.note])).text).toContain("Keep a total in cents");
    const { collaborations, tasks } = await box.json(["report", "--task", done.tally.task]);
    expect(collaborations).toMatchObject([{ plan_reviews: 2, code_reviews: 3, fix_commits: 1 }]);
    // The lead's first request came before the start.
    expect(tasks).toMatchObject([{ tokens: (lead.length - 1 + reviewer.length) * TOKENS }]);
  },
  REAL_CLIENT_TIMEOUT_MS,
);

test.skipIf(noRealClients)(
  "a Codex that is killed in its review is replaced by a successor, while Claude Code waits",
  async () => {
    const { box, status } = await project();
    const started = await box.json(["collab", "start", "Refunds may be partial"]);
    const leading = askClaude(
      box,
      "Wait for the review.",
      [
        claudeCalls("collab_wait", {}),
        claude.runs("git log -1 --format=HEAD=%H"),
        claude.sends("review_local", { head }),
        claude.sends("review_final", { head }),
      ],
      CLAUDE_FLAGS,
    );
    const doomed = [codex.calls("collab_wait"), codex.runs(committing("first-fix.ts")), CRASH];
    const death = await askCodex(box, "Review it.", doomed, CODEX_FLAGS).catch(String);
    expect(death).toContain("exited with 137");

    const { stdout: invitation } = await box.run(["collab", "handoff", started.id, "--seat", "codex"]);
    const agent = QUOTED.handle;
    const successor = [
      codex.calls("collab_handoff", { token: QUOTED.token }),
      codex.calls("collab_wait", { agent }),
      codex.runs(committing("second-fix.ts")),
      codex.sends("review_fix", { head, wait: false }),
      codex.sends("review_fix", { head, agent, wait: false }),
    ];
    const { requests } = await askCodex(box, invitation.split("\n")[0], successor, CODEX_FLAGS);
    await leading;

    expect(requests[1]).toContain("Refunds may be partial");
    expect(requests[4]).toContain("passed to a successor");
    expect(await status()).toMatchObject({ phase: "complete", tally: { handoffs: 1, fix_commits: 2 } });
  },
  REAL_CLIENT_TIMEOUT_MS,
);
