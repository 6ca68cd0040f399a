import { existsSync } from "node:fs";
import { UsageError, UserError } from "../../../base/errors.ts";
import type { Settings } from "../../../base/settings.ts";
import { oneLine } from "../../../base/text.ts";
import { listModels } from "../../../models/llm/call.ts";
import { orProblem } from "../../../models/llm/complete.ts";
import { declaredProviders, keyPath, PROVIDERS, type ProviderType } from "../../../models/llm/connections.ts";
import { messages } from "../terminal.ts";
import { ensureDeclared, providerNames, READY_MADE, saveKey } from "./llm-setup.ts";

const ON_STDERR = { output: process.stderr };

export async function askForKey(): Promise<string> {
  const { password } = await import("@clack/prompts");
  return answered(await password({ message: "Its key", ...ON_STDERR }));
}

export async function askForRoute(settings: Settings): Promise<string> {
  const { home } = settings;
  if (!process.stdin.isTTY)
    throw new UsageError(`Name a route: PROVIDER:MODEL, with one of ${providerNames(home).join(", ")}.`);
  const { select, text } = await import("@clack/prompts");
  const options = providerNames(home).map((value) => ({ value, hint: READY_MADE[value as ProviderType] }));
  const provider = answered(await select({ message: "Which provider?", options, ...ON_STDERR }));
  const isNew = !Object.hasOwn(declaredProviders(home), provider);
  const variable = isNew && PROVIDERS[provider as ProviderType].defaults.keyVariable;
  if (variable && !process.env[variable] && !existsSync(keyPath(home, provider)))
    saveKey(home, provider, await askForKey());
  ensureDeclared(home, provider);
  const { value: models = [], problem } = await orProblem(listModels(provider, { settings }));
  if (problem) messages.info(problem);
  const choices = models.map((model) => ({ value: oneLine(model) }));
  const model = answered(
    choices.length > 0
      ? await select({ message: "Which model?", options: choices, maxItems: 12, ...ON_STDERR })
      : await text({ message: "Which model? Leave it empty for a client's or a command's default.", ...ON_STDERR }),
  );
  return model ? `${provider}:${model}` : provider;
}

function answered(answer: string | symbol): string {
  if (typeof answer === "symbol") throw new UserError("Cancelled.");
  return answer;
}
