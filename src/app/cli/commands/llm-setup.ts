import { existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { ConfigFile } from "../../../agents/config/config-file.ts";
import { writeAtomically } from "../../../agents/files.ts";
import { UsageError } from "../../../base/errors.ts";
import { SETTINGS, type SettingKey } from "../../../base/setting-table.ts";
import { configPath, type Settings } from "../../../base/settings.ts";
import { quoted } from "../../../base/text.ts";
import {
  DECLARATION,
  type Declaration,
  declaredProviders,
  isKey,
  KEY_ALONE,
  keyPath,
  PROVIDERS,
  type ProviderType,
} from "../../../models/llm/connections.ts";
import { embedWith } from "../../../models/llm/embedder.ts";
import { parseRoute, type Role } from "../../../models/llm/routes.ts";
import { parseInput } from "../../../operations/service.ts";
import { openStore } from "../../../store/db/store.ts";
import { changeSetting } from "../config-file.ts";

/** The types that work with no address or command of their own. */
export const READY_MADE: Partial<Record<ProviderType, string>> = {
  claude: "Claude Code, on your subscription",
  codex: "Codex, on your subscription",
  ollama: "on this machine",
  anthropic: "the API, with a key",
  openai: "the Responses API, with a key",
  "openai-chat": "the Chat Completions API, with a key",
};

export function addProvider(home: string, name: string, given: object): Declaration {
  if (name === "none") throw new UsageError("As a route, none turns the model off. Give the provider another name.");
  const declaration = parseInput(DECLARATION, given);
  const config = new ConfigFile(configPath(home));
  for (const field of ["type", "url", "command", "key_env"] as const) {
    const value = declaration[field];
    if (value === undefined) config.remove(["providers", name, field]);
    else config.set(["providers", name, field], value);
  }
  mkdirSync(home, { recursive: true, mode: 0o700 });
  writeAtomically(config.path, config.before ? config.text : `${config.text.trim()}\n`);
  return declaration;
}

/** Makes the relative paths in a provider's command absolute, since it runs without a shell and in an empty folder. */
export function commandFrom([program, ...rest]: string[]): string[] | undefined {
  if (!program) return undefined;
  if (/\s/.test(program) && !Bun.which(program)) {
    throw new UsageError(`${quoted(program)} is no program. Give its arguments as separate words, without the quotes.`);
  }
  const located = (word: string): string => (/^\.\.?\//.test(word) && existsSync(word) ? resolve(word) : word);
  return [program.includes("/") ? resolve(program) : program, ...rest.map(located)];
}

export function ensureDeclared(home: string, name: string): void {
  if (Object.hasOwn(declaredProviders(home), name)) return;
  if (Object.hasOwn(READY_MADE, name)) return void addProvider(home, name, { type: name });
  const names = providerNames(home).join(", ");
  throw new UsageError(`There is no provider called ${name}. Choose one of ${names}, or see \`moorline llm add\`.`);
}

export function providerNames(home: string): string[] {
  return [...new Set([...Object.keys(declaredProviders(home)), ...Object.keys(READY_MADE)])];
}

export async function chooseRoute(
  written: string,
  role: Role | "embeddings" | undefined,
  settings: Settings,
): Promise<{ key: SettingKey; value: string }> {
  if (!SETTINGS.llm.parse(written)) throw new UsageError(`A route is ${SETTINGS.llm.expected}.`);
  const route = parseRoute(written);
  if (route) {
    if (!route.model) requireDefaultModel(settings.home, route.provider);
    ensureDeclared(settings.home, route.provider);
  }
  const key = role === "embeddings" ? "model" : role ? (`llm_${role}` as const) : "llm";
  let value = key === "model" ? SETTINGS.model.fallback : written;
  if (key === "model" && route) {
    using store = openStore(settings.home, "write");
    value = `${route.provider}:${route.model} ${(await embedWith(route, "probe", { store, settings })).length}`;
  }
  changeSetting(key, value);
  return { key, value };
}

/** Refuses a route with no model if its provider is a server. Only clients and commands have a default model. */
function requireDefaultModel(home: string, name: string): void {
  const { type = name } = Object(declaredProviders(home)[name]);
  if (!Object.hasOwn(PROVIDERS, type) || !PROVIDERS[type as ProviderType].defaults.url) return;
  throw new UsageError(`Name a model, as in ${name}:MODEL. \`moorline llm models ${name}\` lists them.`);
}

export function saveKey(home: string, provider: string, given: string): string {
  if (!isKey(given.trim())) throw new UsageError(`Nothing was saved: ${KEY_ALONE}.`);
  ensureDeclared(home, provider);
  const path = keyPath(home, provider);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // Delete the old file first, or the new one would inherit its permissions.
  rmSync(path, { force: true });
  writeAtomically(path, `${given.trim()}\n`);
  return path;
}
