import { lstatSync } from "node:fs";
import { join, resolve } from "node:path";
import { applyChange, type Change, readText } from "../../agents/files.ts";
import { UserError } from "../../base/errors.ts";
import { CLEARING_PREFIX } from "../../base/runtime-variables.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import { gitLines } from "../../store/projects/git.ts";
import { ifReadable } from "./files.ts";

const HOOKS = ["post-commit", "post-merge", "post-checkout"];
const SHEBANG = "#!/bin/sh\n";
const SHELL_SHEBANG = /^#![^\n]*\b(?:ba|da|k|z|a)?sh\b[^\n\r]*\n/;
const MARK = "# added by moorline";
const OUR_LINE = new RegExp(`^.* ${MARK}(?:\n|$)`, "gm");

export interface GitHookResult {
  path: string;
  /** `left` is a hook that a line cannot safely be added to. */
  state: "added" | "removed" | "unchanged" | "left";
  reason?: string;
}

/**
 * The line that is added to a git hook. It cannot fail, print or read the hook's input, and does nothing on a machine
 * that lacks the program.
 */
export function hookLine(program: string[], home: string): string {
  const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;
  const command = `${CLEARING_PREFIX} MOORLINE_HOME=${quoted(home)} ${program.map(quoted).join(" ")} index --background`;
  return `${command} </dev/null >/dev/null 2>&1 || true ${MARK}`;
}

export function hooksFolder({ root, git }: Checkout): string {
  if (!git) throw new UserError(`${root} is not in a git repository. Run this in one, or run \`git init\` first.`);
  // Skip the last value: it is the `/dev/null` that `gitInvocation` passes to keep hooks from running.
  const configured = gitLines(root, ["config", "--type=path", "--get-all", "core.hooksPath"]).at(-2);
  return configured ? resolve(root, configured) : join(git.commonDir, "hooks");
}

/** The line goes first, since the rest of a hook may `exit` or `exec`. */
export function installHooks(folder: string, line: string): GitHookResult[] {
  return HOOKS.map((name) => {
    const path = join(folder, name);
    const { text: before, reason } = readHook(path);
    if (reason) return { path, state: "left", reason };
    const after = (before ?? SHEBANG).replace(OUR_LINE, "").replace("\n", () => `\n${line}\n`);
    if (after === before) return { path, state: "unchanged" };
    applyChange({ path, before, after }, 0o755);
    return { path, state: "added" };
  });
}

export function removeHooks(folder: string): GitHookResult[] {
  const removals = hookRemovals(folder);
  for (const change of removals) applyChange(change);
  return HOOKS.map((name) => join(folder, name)).map((path) => ({
    path,
    state: removals.some((change) => change.path === path) ? "removed" : "unchanged",
  }));
}

export function hookRemovals(folder: string): Change[] {
  return changesIn(folder, () => "").map((change) =>
    change.after === SHEBANG ? { ...change, after: undefined } : change,
  );
}

/** Version 0.1.0 wrote its line without clearing Bun's variables. */
export function hookUpgrades(folder: string): Change[] {
  return changesIn(folder, (line) => line.replace(/^(\s*)(?=MOORLINE_HOME=)/, `$1${CLEARING_PREFIX} `));
}

function changesIn(folder: string, rewrite: (ourLine: string) => string): Change[] {
  return HOOKS.flatMap((name) => {
    const path = join(folder, name);
    const { text: before } = readHook(path);
    const after = before?.replace(OUR_LINE, rewrite);
    return after === before ? [] : [{ path, before, after }];
  });
}

/** A hook's text, if there is a hook, and why it must not be added to, if so. */
function readHook(path: string): { text?: string | undefined; reason?: string } {
  const stat = ifReadable(() => lstatSync(path));
  if (!stat) return {};
  if (!stat.isFile()) return { reason: "it is a link, and other hooks may share its target" };
  let text: string | undefined;
  try {
    text = readText(path);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
  if (!SHELL_SHEBANG.test(text ?? "")) return { text, reason: "it does not start as a shell script does" };
  return stat.mode & 0o100 ? { text } : { text, reason: "it is switched off, not being executable" };
}
