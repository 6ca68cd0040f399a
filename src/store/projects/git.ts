import { isGitConfigVariable, withCallerGitConfig } from "./git-config.ts";

// A repository's own config could otherwise make a read-only command run a program or reach a host.
const SAFE_OPTIONS = ["-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "-c", "protocol.allow=never"];
const SAFE_VARIABLES = { GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "" };

/** Of git's variables, only the user's config is passed on. A `GIT_DIR` or the like would point elsewhere. */
export function isPassedToGit(name: string): boolean {
  return !name.startsWith("GIT_") || isGitConfigVariable(name);
}

/** The command and environment for git in `folder`. Our options outrank every other config. */
export function gitInvocation(folder: string, args: string[]): { cmd: string[]; env: Record<string, string> } {
  const inherited = Object.entries(withCallerGitConfig(process.env)).filter(([name]) => isPassedToGit(name));
  return {
    cmd: ["git", "--no-pager", ...SAFE_OPTIONS, "-C", folder, ...args],
    env: { ...Object.fromEntries(inherited), ...SAFE_VARIABLES },
  };
}

/** Git's output, or nothing if it fails or is not installed. */
export function git(folder: string, args: string[]): string | undefined {
  if (!Bun.which("git")) return undefined;
  const { success, stdout } = Bun.spawnSync({ ...gitInvocation(folder, args), stderr: "ignore", timeout: 20_000 });
  return success ? stdout.toString() : undefined;
}

export function gitLines(folder: string, args: string[]): string[] {
  return (git(folder, args) ?? "").split("\n").filter(Boolean);
}
