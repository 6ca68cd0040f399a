import type { Tools } from "../steps/tools.ts";

export const TOOLS: Tools = { command: ["run_shell_command"], edit: ["edit", "write_file"], read: ["read_file"] };

const STATUS = /^Exit Code: (-?\d+)?/m;

/** Takes what a command printed out of the report around it. Other text, such as a refusal, is kept whole. */
export function commandOutcome(report: string): { output: string; exitCode?: number } {
  const start = report.search(/^Directory: .*\nOutput: /m);
  const status = report.lastIndexOf("\nExit Code: ");
  if (start < 0 || status < start) return { output: report };
  const printed = report.slice(report.indexOf("\nOutput: ", start) + "\nOutput: ".length, status);
  const code = STATUS.exec(report.slice(status))?.[1];
  const output = printed.replace(/\nError: \(none\)$/, "").replace(/^\(empty\)$/, "");
  return { output, exitCode: code ? Number(code) : undefined };
}
