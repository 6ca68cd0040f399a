// What tool calls mean for the ledger, whichever client made them.

import { isRecord } from "../../base/records.ts";
import { clean, cleanTurn } from "./clean.ts";
import { onlyLooks } from "./command-steps.ts";
import { errorLines, hasFailedUnseen, headline } from "./error-lines.ts";
import { textOf } from "./json.ts";
import { printedIds } from "./printed-ids.ts";
import type { EventDetail, ToolCall } from "./types.ts";

export interface ToolResult {
  output: string;
  failed: boolean;
  exitCode?: number;
}

const COMMAND_CHARACTERS = 500;
const LINE_CHARACTERS = 200;
const PATH_CHARACTERS = 1024;
/** How much of an output is searched for its commits. */
const SEARCHED_CHARACTERS = 30_000;

/** Claude Code calls a plugin's server `plugin_PLUGIN_SERVER`. */
const OUR_SERVER = /^(?:plugin[_:].*[_:])?moorline$/;
/** Words that may stand before the program in a shell command. */
const LAUNCHER =
  /^(?:\w+=.*|-.*|\d+[smh]?|[!{]|sudo|env|time|timeout|nice|nohup|exec|command|xargs|npx|bunx|(?:\S*\/)?(?:ba|z)?sh|if|then|else|do|while)?$/;
/**
 * The arguments of a Moorline command that saves text. They are not recorded, since that copy would survive a purge.
 */
const OUR_ARGUMENTS = /(moorline["']? +(?:remember|revise|compact|collab))\s[\s\S]+/;
const GIT_COMMIT = /\bgit(?: -[Cc] \S{1,300}| --[\w=-]{1,40}){0,6} commit(?![\w-])/;
const COMMIT_MESSAGE =
  / (?:-[a-z]{0,4}m|--message)[ =]?(?:"\$\(cat <<-?\s?\S{1,20}\n(.+)|"([^"\n]+)|'([^'\n]+)|([\w-]+))/;
const COMMIT_REPORT = /^\[(?:\S+|detached HEAD)(?: \([^)\n]+\))? ([\da-f]{7,64})\] (.+)$/gm;
/** A call that the person or the client stopped has not failed. */
const STOPPED =
  /^(?:The user doesn't want to|Permission (?:to use|for this)|\[Request interrupted|Sibling tool call errored|Cancelled: parallel|.{0,40}(?:rejected|aborted) by user)/;
/** How much of each end of an output is searched for ids. */
const ID_CHARACTERS = 2000;

function runsMoorline(command: string): boolean {
  if (!command.includes("moorline")) return false;
  return command.split(/[;&|()`\n]/).some((step) => {
    const words = step.replace(/["']/g, "").split(/\s+/);
    return /(?:^|\/)moorline$/.test(words.find((word) => !LAUNCHER.test(word)) ?? "");
  });
}

export function commandCall(command: string): ToolCall {
  const commits = GIT_COMMIT.test(command) && !command.includes("--dry-run");
  const cleaned = commits ? clean(command, SEARCHED_CHARACTERS) : "";
  const message = GIT_COMMIT.test(cleaned) ? COMMIT_MESSAGE.exec(cleaned.slice(cleaned.search(GIT_COMMIT))) : null;
  const subject = message?.slice(1).find(Boolean);
  const ours = runsMoorline(command);
  return {
    kind: "command",
    command: clean(ours ? command.replace(OUR_ARGUMENTS, "$1 …") : command, COMMAND_CHARACTERS),
    ours,
    commits,
    subject: subject && clean(subject, LINE_CHARACTERS),
  };
}

export function fileCall(kind: "edit" | "read", paths: string[]): ToolCall {
  return { kind, paths: paths.map((path) => clean(path, PATH_CHARACTERS)) };
}

export function otherCall(name: string): ToolCall {
  return { kind: "tool", name: clean(name, LINE_CHARACTERS) };
}

export function mcpCall(server: string, tool: string, input: unknown): ToolCall {
  // A client's own resource tools name the server in their input.
  const ours = OUR_SERVER.test(server) || (isRecord(input) && OUR_SERVER.test(textOf(input.server)));
  if (ours && tool === "remember" && isRecord(input)) {
    return { kind: "note", text: clean(textOf(input.text), LINE_CHARACTERS), ours };
  }
  return { ...otherCall(`${server}.${tool}`), ours };
}

/** The output is cleaned whole, since a secret or a private span may cover several lines. */
function errorOf(output: string): { error?: string; errorLines: string[] } {
  const lines = errorLines(cleanTurn(output)).map((line) => clean(line, LINE_CHARACTERS));
  return { error: headline(lines), errorLines: lines };
}

function idsOf(command: string, output: string): string[] | undefined {
  const ends = (text: string): string =>
    text.length > 2 * ID_CHARACTERS ? `${text.slice(0, ID_CHARACTERS)}\n${text.slice(-ID_CHARACTERS)}` : text;
  // Cleaning is slow, and few outputs have an id.
  if (onlyLooks(command) || printedIds(ends(output)).length === 0) return undefined;
  return printedIds(ends(cleanTurn(output)));
}

function commitsOf(subject: string | undefined, { output, failed }: ToolResult): EventDetail[] {
  const reported = [...clean(output, SEARCHED_CHARACTERS).matchAll(COMMIT_REPORT)].map(
    ([, hash, line = ""]): EventDetail => ({ kind: "commit", hash, subject: clean(line, LINE_CHARACTERS) }),
  );
  // `git commit --quiet` reports nothing, which leaves the message as it was typed.
  const wasQuiet = reported.length === 0 && !failed && !/nothing (?:added )?to commit|no changes added/.test(output);
  return wasQuiet && subject ? [{ kind: "commit", subject }] : reported;
}

export function eventsOfCall(call: ToolCall, result: ToolResult): EventDetail[] {
  const { output, exitCode } = result;
  if (result.failed && STOPPED.test(output)) return [];
  const failed = result.failed || (call.kind === "command" && hasFailedUnseen(call.command, output));
  const { error, errorLines } = failed ? errorOf(output) : {};
  switch (call.kind) {
    case "command": {
      const commits = call.commits ? commitsOf(call.subject, result) : [];
      const ids = failed ? undefined : idsOf(call.command, output);
      return [{ kind: "command", command: call.command, failed, exitCode, error, errorLines, ids }, ...commits];
    }
    case "edit":
    case "read":
      return call.paths.map((path) => ({ kind: call.kind, path, failed, error }));
    case "note":
      return [failed ? { kind: "tool", name: "moorline.remember", failed } : { kind: "note", text: call.text }];
    case "tool":
      return [{ kind: "tool", name: call.name, failed, error }];
  }
}
