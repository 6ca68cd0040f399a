import type { Tools } from "../steps/tools.ts";

export const TOOLS: Tools = { command: ["run_shell_command"], edit: ["replace", "write_file"], read: ["read_file"] };

/** What Gemini CLI puts around a hook's context. It escapes the angle brackets inside. */
const HOOK_CONTEXT = /<hook_context>[^<]*<\/hook_context>/g;
const UNTRUSTED = /^<untrusted_context>\n|\n<\/untrusted_context>$/g;
const STATUS = /(?:\nExit Code: (-?\d+))?(?:\n(?:Signal|Background PIDs|Process Group PGID): .*)*$/;

export function withoutHookContext(text: string): string {
  return text.replace(HOOK_CONTEXT, "").trim();
}

export function toolOutput(text: string): string {
  return withoutHookContext(text).replace(UNTRUSTED, "");
}

/** A command that fails counts as a success. Only a line of the report tells. */
export function commandOutcome(text: string): { output: string; exitCode: number } {
  const report = toolOutput(text);
  const [status = "", code = 0] = STATUS.exec(report.slice(-1000)) ?? [];
  const output = report.slice(0, report.length - status.length).replace(/^Output: (?:\(empty\)$)?/, "");
  return { output, exitCode: Number(code) };
}
