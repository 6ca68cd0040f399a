// deja-vu with its default settings, through the hooks that its own installer registers and through its own search.
import { homedir } from "node:os";
import { join } from "node:path";
import { $ } from "bun";
import { type Payload, standIn } from "./stand-in.ts";

const [deja = "", ...args] = Bun.argv.slice(2);

type Hooks = Record<string, { hooks: { command: string }[] }[]>;

async function load(): Promise<void> {
  await $`${deja} install --auto`.quiet();
  await $`${deja} index`.quiet();
}

async function fire(payload: Payload): Promise<string> {
  const { hooks }: { hooks: Hooks } = await Bun.file(join(homedir(), ".claude/settings.json")).json();
  const given: string[] = [];
  for (const { command } of (hooks[payload.hook_event_name] ?? []).flatMap((group) => group.hooks)) {
    const answer = await $`sh -c ${command} < ${Response.json(payload)}`.text();
    if (answer.trim()) given.push(JSON.parse(answer).hookSpecificOutput?.additionalContext ?? "");
  }
  return given.join("\n");
}

/** It has no hook for a failed command, but has one that the same command passes before it runs. */
async function hook(payload: Payload): Promise<string> {
  const isFailure = payload.hook_event_name === "PostToolUseFailure";
  return (isFailure ? await fire({ ...payload, hook_event_name: "PreToolUse" }) : "") + (await fire(payload));
}

function search(query: string, limit: number): Promise<string> {
  return $`${deja} search --limit ${limit} ${query}`.text();
}

await standIn({ load, hook, search }, args);
