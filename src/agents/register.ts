import { existsSync } from "node:fs";
import type { Environment, Settings } from "../base/settings.ts";
import { locateCheckout } from "../store/projects/checkout.ts";
import { HOW_TO_TRUST, untrustedEvents } from "./codex-trust.ts";
import { collabKit, withCollabTools } from "./collab-kit.ts";
import { ConfigFile } from "./config/config-file.ts";
import { readText, requireInside } from "./files.ts";
import { mainCheckout } from "./hook-presence.ts";
import { hookCommand, installHooks, removeHooks } from "./hooks.ts";
import { agentFolder, projectHooksFile, userHooksFile } from "./locations.ts";
import { Plan } from "./plan.ts";
import type { Receipt } from "./receipt.ts";
import { entryPath, foldersFor, homeOf, readEntry, type ServerEntry, writeEntry } from "./server-entry.ts";
import { installTexts, MEMORY_SKILL, removeTexts } from "./skill.ts";
import { type Agent, type Client, SERVER_NAME, settingsFileOf } from "./table.ts";

export const ALLOW_RULE = `mcp__${SERVER_NAME}`;

/** A choice that is left out stays as it was last made for that client. */
export interface Registration {
  settings: Settings;
  env: Environment;
  /** The argument list that starts Moorline. */
  program: string[];
  /** A folder of the project that `hooks: "project"` means. */
  cwd: string;
  hooks?: Receipt["hookScope"];
  skill?: boolean;
  collab?: boolean;
  builtinMemory?: boolean;
}

export function planRegistration(client: Client, registration: Registration): Plan {
  const { settings, env, program, collab } = registration;
  const registered = registeredEntry(client, env);
  const folders = foldersFor(settings, env, registered?.folders);
  const plan = new Plan(client, homeOf(folders, env), registered && homeOf(registered.folders, env));
  const given = registered?.options ?? [];
  const options = collab === undefined ? given : withCollabTools(given, collab);
  writeEntry(client, plan.config(client.serverFile(env)), { program, options, folders });
  if (plan.home !== settings.home) {
    plan.notices.push(`It keeps its own store, in ${plan.home}. Set MOORLINE_HOME for setup to change that.`);
  }

  const { agent } = client;
  if (!agent) return plan;
  rememberChoices(plan.receipt, registration);
  planSettings(plan, agent, env, registered !== undefined);
  planHooks(plan, agent, env, hookCommand(agent.name, { program, folders }));
  const folder = agentFolder(agent.name, env);
  (plan.receipt.wantsSkill ? installTexts : removeTexts)(plan, folder, MEMORY_SKILL);
  (plan.receipt.wantsCollab ? installTexts : removeTexts)(plan, folder, collabKit(agent.name));
  return plan;
}

export function planRemoval(client: Client, home: string, env: Environment): Plan {
  const registered = registeredEntry(client, env);
  const plan = new Plan(client, registered ? homeOf(registered.folders, env) : home);
  const { agent } = client;
  const usualFiles = agent ? [settingsFileOf(agent, env), userHooksFile(agent.name, env)] : [];
  // The receipt knows files that the environment no longer points to; the usual places cover a lost receipt.
  for (const path of new Set([client.serverFile(env), ...usualFiles, ...Object.keys(plan.receipt.files)])) {
    if (!plan.receipt.files[path] && !mentionsUs(path)) continue;
    const config = plan.config(path);
    config.restoreOverrides();
    config.remove(entryPath(client));
    if (agent) removeHooks(config);
    if (agent?.allowList && !plan.receipt.foundAllowRule) {
      const index = config.list(agent.allowList).indexOf(ALLOW_RULE);
      if (index >= 0) config.remove([...agent.allowList, index]);
    }
  }
  if (agent) removeTexts(plan, agentFolder(agent.name, env), { ...MEMORY_SKILL, ...collabKit(agent.name) });
  return plan;
}

/** The files in which the receipt's choice of scope puts our hooks. */
export function hookFiles(agent: Agent, { hookScope, hookProjects }: Receipt, env: Environment): string[] {
  if (hookScope === "user") return [userHooksFile(agent.name, env)];
  return hookProjects.map((project) => projectHooksFile(agent.name, project));
}

function registeredEntry(client: Client, env: Environment): ServerEntry | undefined {
  const path = client.serverFile(env);
  return mentionsUs(path) ? readEntry(client, new ConfigFile(path)) : undefined;
}

/** Asked before parsing, so that a broken file with nothing of ours in it does not fail `uninstall`. */
function mentionsUs(path: string): boolean {
  return readText(path)?.includes(SERVER_NAME) ?? false;
}

function rememberChoices(receipt: Receipt, { hooks, cwd, skill, collab, builtinMemory }: Registration): void {
  receipt.hookScope = hooks ?? receipt.hookScope;
  receipt.wantsSkill = skill ?? receipt.wantsSkill;
  receipt.wantsCollab = collab ?? receipt.wantsCollab;
  receipt.keepsBuiltinMemory = builtinMemory ?? receipt.keepsBuiltinMemory;
  const projects = new Set(
    hooks === "project" ? [...receipt.hookProjects, mainCheckout(locateCheckout(cwd))] : receipt.hookProjects,
  );
  receipt.hookProjects = receipt.hookScope === "project" ? [...projects].filter((folder) => existsSync(folder)) : [];
}

function planSettings(plan: Plan, agent: Agent, env: Environment, wasRegistered: boolean): void {
  const config = plan.config(settingsFileOf(agent, env));
  if (agent.allowList) {
    const isAllowed = config.list(agent.allowList).includes(ALLOW_RULE);
    plan.receipt.foundAllowRule ??= isAllowed && !wasRegistered;
    if (!isAllowed) config.append(agent.allowList, ALLOW_RULE);
  }
  if (plan.receipt.keepsBuiltinMemory) config.restoreOverrides();
  else for (const path of agent.memorySwitches) config.override(path, false);
}

function planHooks(plan: Plan, agent: Agent, env: Environment, command: string): void {
  const { receipt } = plan;
  for (const project of receipt.hookProjects) requireInside(project, projectHooksFile(agent.name, project));
  const wanted = hookFiles(agent, receipt, env);
  // Hooks in two scopes would fire twice.
  for (const path of [userHooksFile(agent.name, env), ...Object.keys(receipt.files)]) {
    if (!wanted.includes(path)) removeHooks(plan.config(path));
  }
  for (const path of wanted) installHooks(plan.config(path), agent.name, command);

  if (agent.name !== "codex") return;
  const codexConfig = plan.config(settingsFileOf(agent, env));
  if (wanted.some((path) => untrustedEvents(plan.config(path), codexConfig).length > 0)) {
    plan.notices.push(`Its hooks are not trusted yet, and do not run until they are. ${HOW_TO_TRUST}`);
  }
}
