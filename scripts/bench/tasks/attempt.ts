// One attempt at a task, by a user of its own: a temporary HOME, a copy of the repository and the earlier conversations.
import { rmSync } from "node:fs";
import { DAY_MS } from "../../../src/base/time.ts";
import { testModels } from "../../../tests/support/models.ts";
import { endSandboxes, type Sandbox, sandbox } from "../../../tests/support/sandbox.ts";
import { writeFiles } from "../../../tests/support/temp.ts";
import { type Agent, CLIENTS, type Cost } from "./clients.ts";
import type { Task } from "./task.ts";

const TIMEOUT_MS = 20 * 60_000;

export interface Outcome {
  task: string;
  moorline: boolean;
  passed: boolean;
  /** Missing if the agent ended with an error or ran out of time. */
  cost?: Cost;
}

export async function attempt(task: Task, agent: Agent, moorline: boolean): Promise<Outcome> {
  const user = await sandbox({ env: { MOORLINE_IDLE_SECONDS: "1200" } });
  try {
    prepare(user, task, agent);
    if (moorline) await install(user, agent);
    const options = { cwd: user.cwd, env: { ...user.env, ...agent.env, HOME: user.userHome }, timeout: TIMEOUT_MS };
    const client = CLIENTS[agent.client];
    const run = Bun.spawnSync([agent.executable, ...client.args(task.prompt, agent.flags)], options);
    if (!run.success) console.error(`${task.name}: the agent failed: ${`${run.stdout}${run.stderr}`.slice(-500)}`);
    const passed = Bun.spawnSync(["sh", "-c", task.check], options).success;
    const cost = run.success ? client.costOf(run.stdout.toString(), user.userHome) : undefined;
    return { task: task.name, moorline, passed, cost };
  } finally {
    await endSandboxes();
    rmSync(user.root, { recursive: true, force: true });
  }
}

/** The transcripts are there without Moorline too, as they are for anyone who has used the agent before. */
function prepare(user: Sandbox, { repository, files, conversations }: Task, { client }: Agent): void {
  if (repository) {
    user.git(["clone", "-q", "--no-hardlinks", repository, "."]);
    // Or the agent could push to the original.
    user.git(["remote", "remove", "origin"]);
  }
  user.commit(files);
  writeFiles(user.userHome, {
    ".gitconfig": "[user]\nname = Dev\nemail = dev@example.invalid\n",
    ".claude/settings.json": "{}",
    ".codex/config.toml": "",
  });
  for (const [index, steps] of conversations.entries()) {
    const startedAt = Date.now() - (conversations.length - index) * DAY_MS;
    const transcript = new CLIENTS[client].Transcript({ cwd: user.cwd, startedAt });
    for (const step of steps) {
      if ("user" in step) transcript.user(step.user);
      else if ("assistant" in step) transcript.assistant(step.assistant);
      else transcript.command(step.command, step.output, step.exit);
    }
    transcript.save(user.userHome);
  }
}

async function install(user: Sandbox, { client }: Agent): Promise<void> {
  await user.json(["setup", "--yes", "--client", client, "--model-from", await testModels()]);
  await user.json(["import", "--from", client, "--wait"]);
  await user.json(["index", "--wait"]);
}
