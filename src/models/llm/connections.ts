// Providers are read from the user's config.toml alone. A repository can set a client's environment, so no variable
// can declare one or change its address.

import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { SETTINGS } from "../../base/setting-table.ts";
import { configPath, readConfig } from "../../base/settings.ts";
import { type Connection, ModelFailure, type Provider } from "./provider.ts";
import { anthropic } from "./providers/anthropic.ts";
import { claude } from "./providers/claude.ts";
import { codex } from "./providers/codex.ts";
import { ollama } from "./providers/ollama.ts";
import { openAiChat, openAiResponses } from "./providers/openai.ts";
import { program } from "./providers/program.ts";

export const PROVIDERS = {
  claude,
  codex,
  anthropic,
  openai: openAiResponses,
  "openai-chat": openAiChat,
  ollama,
  command: program,
} satisfies Record<string, Provider>;

export type ProviderType = keyof typeof PROVIDERS;
export const PROVIDER_TYPES = Object.keys(PROVIDERS) as ProviderType[];

export const DECLARATION = z
  .strictObject({
    type: z.enum(PROVIDER_TYPES, `must be one of ${PROVIDER_TYPES.join(", ")}`),
    url: z
      .string()
      .refine(
        (url) => /^https?:\/\/[^\s@?#]+$/.test(url) && URL.canParse(url),
        "must be an address that starts with http:// or https://, with no password and no query",
      )
      .optional(),
    command: z.array(z.string(), 'must be a list of words, such as ["my-model", "--quiet"]').min(1).optional(),
    key_env: z
      .string()
      .regex(/^[A-Z_][A-Z\d_]*$/, "must be the name of a variable, in capitals")
      .optional(),
  })
  .refine(({ type, command }) => type !== "command" || command, "the type `command` needs a command")
  .refine(({ type, url }) => !url || PROVIDERS[type].defaults.url, "this type runs a program, and takes no url");

export type Declaration = z.output<typeof DECLARATION>;

export function declaredProviders(home: string): Record<string, unknown> {
  return Object(readConfig(home).providers);
}

export function keyPath(home: string, name: string): string {
  return join(home, "keys", name);
}

export function connect(home: string, name: string): { provider: Provider; connection: Connection } {
  const declared = declaredProviders(home);
  if (!Object.hasOwn(declared, name)) {
    throw new ModelFailure(`${configPath(home)} has no provider called ${name}. Add it with \`moorline llm add\``);
  }
  const { data, error } = DECLARATION.safeParse({ type: name, ...Object(declared[name]) });
  if (!data) {
    const [{ path = [], message: fault = "" } = {}] = error.issues;
    // TOML gives a line that is added at the end of the file to the last table.
    const setting = Object.keys(Object(declared[name])).find((key) => Object.hasOwn(SETTINGS, key));
    const message = setting ? `${setting} is a setting. Move it above the first [table]` : fault;
    throw new ModelFailure(`${["providers", name, ...path].join(".")} in ${configPath(home)} is wrong: ${message}`);
  }
  const provider = PROVIDERS[data.type];
  const { url = "", command = [], keyVariable } = provider.defaults;
  const address = data.url?.replace(/\/+$/, "") ?? url;
  // The vendor's usual variable is not sent to anyone else.
  const key = readKey(keyPath(home, name), data.key_env ?? (address === url ? keyVariable : undefined));
  return { provider, connection: { name, url: address, command: data.command ?? command, key } };
}

function readKey(path: string, variable: string | undefined): string | undefined {
  const key = ((variable && process.env[variable]) || readPrivate(path))?.trim();
  if (!key && variable)
    throw new ModelFailure(`there is no key. Set ${variable}, or save one with \`moorline llm key\``);
  if (key && !isKey(key)) throw new ModelFailure(KEY_ALONE);
  return key;
}

export const KEY_ALONE = "give the key alone, with no spaces, no quotes and no NAME= before it";

export function isKey(text: string): boolean {
  return /^(?!["']|[A-Z][A-Z\d_]*=[^=])[!-~]+$/.test(text);
}

function readPrivate(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  if (statSync(path).mode & 0o077) throw new ModelFailure(`others can read ${path}. Run \`chmod 600\` on it`);
  return readFileSync(path, "utf8");
}
