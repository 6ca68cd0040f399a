import type { Tools } from "../steps/tools.ts";

/** Transcripts have the tools' own names, and hooks have Claude Code's. */
export const TOOLS: Tools = {
  command: ["bash", "powershell"],
  edit: ["edit", "create", "apply_patch", "Edit", "Write"],
  read: ["view"],
};

const STATUS = /\n?<(?:shellId: [^<>\n]{1,80} completed|exited) with exit code (-?\d+)>/g;

/** A command that fails counts as a success. Only the end of its text tells. */
export function commandOutcome(text: string): { output: string; exitCode?: number } {
  const status = [...text.matchAll(STATUS)].at(-1);
  return status ? { output: text.slice(0, status.index), exitCode: Number(status[1]) } : { output: text };
}
