import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const PINNED = { "@anthropic-ai/claude-code": "2.1.358", "@openai/codex": "0.177.3" };
const FOLDER = join(import.meta.dir, "../../.cache/clients");

/** Put before a command, this runs it in a new network namespace that has only loopback. */
export const OFFLINE = [
  "unshare",
  ...(process.getuid?.() === 0 ? [] : ["--map-root-user"]),
  "--net",
  "sh",
  "-c",
  'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"',
  "offline",
];

/** Real clients run only where they cannot reach their vendors. Gives the obstacle, if there is one. */
export function whyNoRealClients() {
  if (!Bun.which("unshare")) return "there is no unshare command";
  const probe = Bun.spawnSync([...OFFLINE, "true"]);
  return probe.success ? undefined : probe.stderr.toString().trim();
}

/** The native executables of the pinned releases, never a `claude` or `codex` from PATH. */
export function installClients() {
  installInto(FOLDER, PINNED);
  const find = (pattern: string) => {
    const [path] = new Bun.Glob(pattern).scanSync({ cwd: join(FOLDER, "node_modules"), absolute: true });
    if (!path) throw new Error(`${FOLDER} has no ${pattern}. Delete the folder and run the tests again.`);
    return path;
  };
  return {
    claude: find(`@anthropic-ai/claude-code-linux-${process.arch}/claude`),
    codex: find(`@openai/codex-linux-${process.arch}/vendor/*/bin/codex`),
  };
}

export function installInto(folder: string, dependencies: Record<string, string>) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, dependencies }));
  const install = Bun.spawnSync([process.execPath, "install", "--ignore-scripts"], { cwd: folder });
  if (!install.success) throw new Error(`The pinned clients could not be installed: ${install.stderr}`);
}
