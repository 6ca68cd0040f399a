import type { Sandbox } from "../../tests/support/sandbox.ts";

export interface HookCall {
  prompt: string;
  session?: string;
  cwd?: string;
  env?: Record<string, string>;
}

/** Runs the prompt hook as Claude Code does, in a new conversation. Gives the excerpts that it injects. */
export async function promptHook(
  box: Sandbox,
  { prompt, session = crypto.randomUUID(), cwd = box.cwd, env }: HookCall,
): Promise<string[]> {
  const payload = { hook_event_name: "UserPromptSubmit", session_id: session, cwd, prompt };
  const { stdout } = await box.run(["hook", "--client", "claude"], { cwd, env, stdin: JSON.stringify(payload) });
  const injected: string = stdout ? JSON.parse(stdout).hookSpecificOutput.additionalContext : "";
  return injected.split("\n").filter((line) => /^\[[0-9a-f]{8}\] /.test(line));
}

/** With no model to be found, a hook searches by keyword alone. */
export function keywordsOnly({ root }: Sandbox): Record<string, string> {
  return { MOORLINE_MODELS: `${root}/no-models` };
}
