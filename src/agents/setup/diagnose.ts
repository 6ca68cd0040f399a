import { existsSync } from "node:fs";
import { messageOf } from "../../base/errors.ts";
import type { Finding } from "../../base/finding.ts";
import { withoutRuntimeVariables } from "../../base/runtime-variables.ts";
import { VERSION } from "../../base/self.ts";
import type { Environment, Settings } from "../../base/settings.ts";
import { ConfigFile } from "../config/config-file.ts";
import { readText } from "../files.ts";
import type { Agent, HookSetup } from "../profile.ts";
import { type Client, defaultAgents, loadClient, SERVED_AGENTS } from "./choose.ts";
import { pluginText } from "./hook-plugin.ts";
import { hookCommand, hookFiles, hookWords, untrustedEvents } from "./hooks.ts";
import { readReceipt, receiptPath } from "./receipt.ts";
import {
  clearsRuntimeVariables,
  entryPath,
  homeOf,
  lackingFields,
  readEntry,
  type ServerEntry,
} from "./server-entry.ts";

const VERSION_TIMEOUT_MS = 10_000;

type CheckResult = Omit<Finding, "name">;

/** Reads the clients' configs, and runs nothing but `--version` of the Moorline that they name. */
export async function diagnoseClients(settings: Settings, env: Environment = process.env): Promise<Finding[]> {
  const inUse = defaultAgents(settings.home, env);
  const findings = SERVED_AGENTS.map(async (client): Promise<Finding[]> => {
    try {
      return await diagnose(await loadClient(client), inUse.includes(client), settings.home, env);
    } catch (error) {
      if (!inUse.includes(client)) return [];
      const level = existsSync(receiptPath(settings.home, client.name)) ? "FAIL" : "WARN";
      return [{ name: client.title, level, detail: messageOf(error), fix: `Correct the file. ${runSetup(client)}` }];
    }
  });
  return (await Promise.all(findings)).flat();
}

async function diagnose(client: Client, isInUse: boolean, home: string, env: Environment): Promise<Finding[]> {
  const { hooks, settings, title: name } = client;
  const config = new ConfigFile(client.server.file(env));
  const entry = readEntry(client, config);
  const agentSettings = settings && new ConfigFile(settings.file(env));
  const hasPlugin = settings?.pluginSwitch && agentSettings?.get(settings.pluginSwitch) === true;
  if (!entry) {
    if (hasPlugin) return [{ name, level: "OK", detail: "attached through the plugin" }];
    if (isInUse) return [{ name, level: "WARN", detail: "Moorline is not registered", fix: runSetup(client) }];
    return client.program?.hasLauncher ? [{ name, level: "INFO", detail: "not found on this machine" }] : [];
  }

  const findings: Finding[] = [{ name, ...(await checkProgram(client, entry, config.path, env)) }];
  const add = (subject: string, result: CheckResult): number =>
    findings.push({ name: `${name} ${subject}`, ...result });
  const switchedOff = (key: string, off: boolean): boolean => config.get([...entryPath(client, config), key]) === off;
  if (switchedOff("enabled", false) || switchedOff("disabled", true)) {
    add("server", { level: "WARN", detail: "switched off", fix: `Switch the entry on in ${config.path}.` });
  }
  const lacking = lackingFields(client, config).map(([key]) => key);
  if (!clearsRuntimeVariables(client, config)) {
    const detail = "out of date: a project's BUN_OPTIONS could stop it, or make it run a file";
    add("server", { level: "WARN", detail, fix: runSetup(client) });
  } else if (lacking.length > 0) {
    add("server", { level: "WARN", detail: `out of date: it lacks ${lacking.join(" and ")}`, fix: runSetup(client) });
  }
  const store = homeOf(entry.folders, env);
  if (store !== home) add("store", { level: "INFO", detail: `it uses ${store}, not ${home}` });

  if (settings?.allow && !agentSettings?.list(settings.allow.list).includes(settings.allow.rule)) {
    add("permissions", { level: "WARN", detail: "it asks before each use of a memory tool", fix: runSetup(client) });
  }
  if (hasPlugin) add("plugin", { level: "INFO", detail: "installed as well; its hooks yield to those of setup" });
  if (!hooks) return findings;
  const receipt = readReceipt(store, client.name);
  const files = hookFiles(hooks, receipt, env);
  if (files.length === 0) add("hooks", { level: "INFO", detail: "off", fix: runSetup(client, " --hooks user") });
  for (const path of files) add("hooks", checkHooks(client, hooks, entry, path, agentSettings));
  return findings;
}

async function checkProgram(
  client: Client,
  { program }: ServerEntry,
  file: string,
  env: Environment,
): Promise<CheckResult> {
  const [command = "", ...leadingArguments] = program;
  const fix = runSetup(client);
  const executable = command && Bun.which(command, { PATH: env.PATH ?? "" });
  if (!executable) return { level: "FAIL", detail: `${file} names "${command}", which is missing`, fix };
  const child = Bun.spawn([executable, ...leadingArguments, "--version"], {
    env: withoutRuntimeVariables(env),
    stderr: "ignore",
    timeout: VERSION_TIMEOUT_MS,
    killSignal: "SIGKILL",
  });
  const version = (await child.stdout.text()).trim();
  if ((await child.exited) !== 0) return { level: "FAIL", detail: `${program.join(" ")} does not run`, fix };
  if (version === VERSION) return { level: "OK", detail: `registered in ${file}` };
  return { level: "WARN", detail: `it runs ${command}, version ${version.slice(0, 40)}; this is ${VERSION}`, fix };
}

function checkHooks(
  client: Agent,
  hooks: HookSetup,
  entry: ServerEntry,
  path: string,
  settings?: ConfigFile,
): CheckResult {
  const words = hookWords(client.name, entry);
  if (!hooks.layout) {
    if (readText(path) === pluginText(hooks.plugin, words)) return { level: "OK", detail: `installed in ${path}` };
    return { level: "WARN", detail: `${path} is missing or out of date`, fix: runSetup(client) };
  }
  const file = new ConfigFile(path);
  const command = hookCommand(hooks, words);
  const current = hooks.layout.find(file.get([])).filter((hook) => hook.command === command);
  const lacking = hooks.layout.events.filter((event) => !current.some((hook) => hook.event === event));
  if (lacking.length > 0) {
    const detail = `missing or out of date in ${file.path}: ${lacking.join(", ")}`;
    return { level: "WARN", detail, fix: runSetup(client) };
  }
  const untrusted = untrustedEvents(hooks, file, settings);
  if (untrusted.length > 0) {
    const detail = `not trusted yet, so they do not run: ${untrusted.join(", ")}`;
    return { level: "WARN", detail, fix: hooks.trust?.advice };
  }
  return { level: "OK", detail: `installed in ${file.path}` };
}

function runSetup(client: Agent, flags = ""): string {
  return `Run \`moorline setup --client ${client.name}${flags}\`.`;
}
