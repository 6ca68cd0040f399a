import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadClients, namedAgents, SERVED_AGENTS } from "../../src/agents/setup/choose.ts";
import { diagnoseClients } from "../../src/agents/setup/diagnose.ts";
import type { Registration } from "../../src/agents/setup/register.ts";
import { registerClients, unregisterClients } from "../../src/agents/setup/result.ts";
import { loadSettings } from "../../src/base/settings.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";

export const CLIENTS = await loadClients(SERVED_AGENTS);
export const clientNamed = (name: string) => CLIENTS.find((client) => client.name === name);

export const PROGRAM = "/usr/local/bin/moorline";

/** A user's home folder holding `files`, with setup and uninstall run in this process. */
export function machine(files: Record<string, string | Uint8Array> = {}) {
  const home = writeFiles(tempFolder("home"), files);
  const project = writeFiles(tempFolder("project"), { ".git/HEAD": "" });
  const env: Record<string, string> = { HOME: home, PATH: "/nonexistent" };
  const read = (path: string) => readFileSync(join(home, path), "utf8");
  return {
    home,
    project,
    env,
    read,
    write: (more: Record<string, string>) => writeFiles(home, more),
    parsed: (path: string) => (path.endsWith(".toml") ? Bun.TOML : Bun.JSONC).parse(read(path).trim()),
    snapshot: () => snapshot(home, ".moorline"),
    setup: (clients = "claude,codex", choices: Partial<Registration> = {}) =>
      registerClients(
        namedAgents([clients]).map(({ name }) => clientNamed(name)),
        { settings: loadSettings(env), env, program: [PROGRAM], cwd: project, ...choices },
        "apply",
      ),
    uninstall: () => unregisterClients(CLIENTS, loadSettings(env).home, env, "apply"),
    doctor: () => diagnoseClients(loadSettings(env), env),
  };
}

/** Every file, link and folder under `root`, with its mode and bytes. */
export function snapshot(root: string, except?: string) {
  const paths = readdirSync(root, { recursive: true, encoding: "utf8" });
  return Object.fromEntries(
    paths
      .filter((path) => !except || !path.startsWith(except))
      .map((path) => {
        const stats = lstatSync(join(root, path));
        return [path, [stats.mode.toString(8), stats.isFile() ? readFileSync(join(root, path), "latin1") : null]];
      }),
  );
}
