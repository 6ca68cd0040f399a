import { existsSync } from "node:fs";
import type { Environment, Settings } from "../../base/settings.ts";
import { locateCheckout } from "../../store/projects/checkout.ts";
import { ConfigFile } from "../config/config-file.ts";
import { readText, requireInside } from "../files.ts";
import type { AgentSettings, HookSetup } from "../profile.ts";
import type { Client } from "./choose.ts";
import { collabKit, withCollabTools } from "./collab-kit.ts";
import { installPlugin, pluginText, removePlugin } from "./hook-plugin.ts";
import { mainCheckout } from "./hook-presence.ts";
import { hookCommand, hookFiles, hookWords, untrustedEvents } from "./hooks.ts";
import { Plan } from "./plan.ts";
import type { Receipt } from "./receipt.ts";
import {
  foldersFor,
  homeOf,
  readEntry,
  removeEntry,
  SERVER_NAME,
  type ServerEntry,
  writeEntry,
} from "./server-entry.ts";
import { installTexts, MEMORY_SKILL, removeTexts } from "./skill.ts";

/** The options of one `setup` run. An omitted option keeps the value that was last chosen for that client. */
export interface Registration {
  settings: Settings;
  env: Environment;
  /** The argument list that starts Moorline. */
  program: string[];
  /** With `hooks: "project"`, the hooks go into the project that contains this folder. */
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
  for (const path of [client.server.file(env), ...(client.server.moreFiles?.(env) ?? [])]) {
    writeEntry(client, plan.config(path), { program, options, folders });
  }
  for (const path of entryFiles(client, env).slice(1).filter(mentionsUs)) removeEntry(client, plan.config(path));
  if (plan.home !== settings.home) {
    plan.notices.push(`It keeps its own store, in ${plan.home}. Set MOORLINE_HOME for setup to change that.`);
  }

  if (!client.loadSetup) return plan;
  const { hooks, skills } = client;
  rememberChoices(plan.receipt, registration);
  const agentSettings = client.settings && planSettings(plan, client.settings, env, registered !== undefined);
  if (hooks) planHooks(plan, hooks, env, hookWords(client.name, { program, folders }), agentSettings);
  if (skills) {
    (plan.receipt.wantsSkill ? installTexts : removeTexts)(plan, skills.folder(env), MEMORY_SKILL);
    (plan.receipt.wantsCollab ? installTexts : removeTexts)(plan, skills.folder(env), collabKit(skills));
  }
  return plan;
}

export function planRemoval(client: Client, home: string, env: Environment): Plan {
  const registered = registeredEntry(client, env);
  const plan = new Plan(client, registered ? homeOf(registered.folders, env) : home);
  const { settings, hooks, skills } = client;
  const usualFiles = [settings?.file(env) ?? [], hooks?.layout ? hooks.userFile(env) : []].flat();
  // The receipt knows files that the environment no longer points to; the usual places cover a lost receipt.
  for (const path of new Set([...entryFiles(client, env), ...usualFiles, ...Object.keys(plan.receipt.files)])) {
    if (!plan.receipt.files[path] && !mentionsUs(path)) continue;
    const config = plan.config(path);
    config.restoreOverrides();
    removeEntry(client, config);
    hooks?.layout?.remove(config);
    if (settings?.allow && !plan.receipt.foundAllowRule) {
      const { list, rule } = settings.allow;
      const index = config.list(list).indexOf(rule);
      if (index >= 0) config.remove([...list, index]);
    }
  }
  if (hooks?.plugin) removePlugins(plan, hooks, env, []);
  if (skills) removeTexts(plan, skills.folder(env), { ...MEMORY_SKILL, ...collabKit(skills) });
  return plan;
}

/** The files that may hold our entry. The client reads only the first. */
function entryFiles({ server }: Client, env: Environment): string[] {
  return [...new Set([server.file(env), server.formerFile?.(env) ?? []].flat())];
}

function registeredEntry(client: Client, env: Environment): ServerEntry | undefined {
  return entryFiles(client, env)
    .filter(mentionsUs)
    .flatMap((path) => readEntry(client, new ConfigFile(path)) ?? [])[0];
}

/** Checked before parsing, so that a broken file with nothing of ours in it does not fail `uninstall`. */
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

function planSettings(plan: Plan, settings: AgentSettings, env: Environment, wasRegistered: boolean): ConfigFile {
  const { allow, memorySwitches = [] } = settings;
  const config = plan.config(settings.file(env));
  if (allow) {
    const isAllowed = config.list(allow.list).includes(allow.rule);
    plan.receipt.foundAllowRule ??= isAllowed && !wasRegistered;
    if (!isAllowed) config.append(allow.list, allow.rule);
  }
  if (plan.receipt.keepsBuiltinMemory) config.restoreOverrides();
  else for (const path of memorySwitches) config.override(path, false);
  return config;
}

function planHooks(plan: Plan, hooks: HookSetup, env: Environment, words: string[], settings?: ConfigFile): void {
  const { receipt } = plan;
  for (const project of receipt.hookProjects) requireInside(project, hooks.projectFile(project));
  const wanted = hookFiles(hooks, receipt, env);
  // Hooks in two scopes would fire twice.
  if (!hooks.layout) {
    removePlugins(plan, hooks, env, wanted);
    for (const path of wanted) installPlugin(plan, path, pluginText(hooks.plugin, words));
    return;
  }
  for (const path of [hooks.userFile(env), ...Object.keys(receipt.files)]) {
    if (!wanted.includes(path)) hooks.layout.remove(plan.config(path));
  }
  for (const path of wanted) hooks.layout.install(plan.config(path), hookCommand(hooks, words));
  if (wanted.some((path) => untrustedEvents(hooks, plan.config(path), settings).length > 0)) {
    plan.notices.push(`Its hooks are not trusted yet, and do not run until they are. ${hooks.trust?.advice}`);
  }
}

function removePlugins(plan: Plan, hooks: HookSetup, env: Environment, except: string[]): void {
  for (const path of new Set([hooks.userFile(env), ...plan.receipt.plugins])) {
    if (!except.includes(path)) removePlugin(plan, path);
  }
}
