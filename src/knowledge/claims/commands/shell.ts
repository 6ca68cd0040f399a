import { homedir } from "node:os";
import { killProcessGroup, onInterrupt } from "../../../base/processes.ts";
import { loopbackExceptions } from "../../../base/proxy.ts";
import { redactSecrets } from "../../../base/redact/secrets.ts";
import type { Settings } from "../../../base/settings.ts";
import { printable } from "../../../base/text.ts";
import { Approvals, type CommandSite, isPersonAtTerminal } from "./approvals.ts";

const KEPT_CHARS = 4000;
/** More output is read than kept, so that it is redacted before it is cut and no half of a secret is left. */
const READ_CHARS = 64_000;
/** How long output is awaited after the exit. A daemon that the command started may never close the pipe. */
const DRAIN_MS = 1000;

export interface CommandResult {
  /** How it went wrong, such as "exited with 1". Null if it passed. */
  failure: string | null;
  /** The end of stdout and stderr, redacted. */
  output: string;
}

export interface Runner {
  settings: Settings;
  /** Asks the user. It gives false where nobody can be asked, as over MCP. */
  confirm(question: string): Promise<boolean>;
}

export function folderOf(site: CommandSite | undefined): string {
  return site?.checkout.root ?? homedir();
}

export function approvalQuestion(command: string, site: CommandSite | undefined): string {
  // Blanks could push the rest of a command out of sight.
  const shown = command.replace(/\s{9,}/g, (blanks) => ` [${blanks.length} blanks] `);
  return `Let this run in ${printable(folderOf(site))}, now and later?\n\n  ${shown}\n`;
}

/** The only way that a stored or declared command is run. Gives nothing if the user has not approved it. */
export async function runIfApproved(
  command: string,
  site: CommandSite | undefined,
  runner: Runner,
): Promise<CommandResult | undefined> {
  const approvals = new Approvals(runner.settings, site);
  if (!approvals.has(command)) {
    if (!isPersonAtTerminal() || !(await runner.confirm(approvalQuestion(command, site)))) return undefined;
    approvals.grant(command);
  }
  return run(command, folderOf(site), runner.settings.command_seconds);
}

async function run(command: string, cwd: string, seconds: number): Promise<CommandResult> {
  // The command gets its own process group, so that whatever it starts can be ended with it.
  const child = Bun.spawn(["/bin/sh", "-c", 'exec /bin/sh -c "$0" 2>&1', command], {
    cwd,
    env: { ...process.env, ...loopbackExceptions() },
    detached: true,
    stdin: "ignore",
    stderr: "ignore",
  });
  let isLate = false;
  const timer = setTimeout(() => {
    isLate = true;
    killProcessGroup(child.pid);
  }, seconds * 1000);
  using _interrupt = onInterrupt(() => killProcessGroup(child.pid));

  const reader = child.stdout.getReader();
  const reading = tailOf(reader);
  const code = await child.exited;
  clearTimeout(timer);
  killProcessGroup(child.pid);
  const giveUp = setTimeout(() => void reader.cancel(), DRAIN_MS);
  const output = await reading;
  clearTimeout(giveUp);

  if (isLate) return { failure: `ran past the limit of ${seconds} s`, output };
  if (child.signalCode) return { failure: `was ended by ${child.signalCode}`, output };
  return { failure: code === 0 ? null : `exited with ${code}`, output };
}

async function tailOf(reader: { read(): Promise<{ done: boolean; value?: Uint8Array }> }): Promise<string> {
  const decoder = new TextDecoder();
  let tail = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    tail = (tail + decoder.decode(chunk.value, { stream: true })).slice(-READ_CHARS);
  }
  const { text } = redactSecrets(printable(tail).trimEnd());
  return text.length > KEPT_CHARS ? `…${text.slice(1 - KEPT_CHARS).toWellFormed()}` : text;
}
