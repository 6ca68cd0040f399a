import type { Tools } from "../steps/tools.ts";

export const TOOLS: Tools = { command: ["run_commands"], edit: ["editor", "apply_patch"], read: ["read_files"] };

const STATUS = /^\[Command exited with code (-?\d+)\]\n*/;

/** Takes what a command printed out of its result. */
export function commandOutcome(result: string): { output: string; exitCode?: number } {
  const code = STATUS.exec(result)?.[1];
  return {
    output: result.replace(STATUS, "").replace(/^\[stderr\]\n/m, ""),
    exitCode: code ? Number(code) : undefined,
  };
}

/** The person's words, without the element around them and the client's notices. */
export function typedIn(message: string): string {
  return message.replace(/<mode_notice>[^<]*<\/mode_notice>|<\/?user_(?:input|command)(?: [^<>\n]*)?>/g, "").trim();
}
