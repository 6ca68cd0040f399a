import { z } from "zod";
import { UsageError } from "../../../base/errors.ts";
import { count, oneLine } from "../../../base/text.ts";
import { routesInUse } from "../../../extras/assist/diagnose.ts";
import { listModels } from "../../../models/llm/call.ts";
import { PROVIDER_TYPES, PROVIDERS } from "../../../models/llm/connections.ts";
import { spentToday } from "../../../models/llm/meter.ts";
import { ROLES, routeName } from "../../../models/llm/routes.ts";
import { openStore } from "../../../store/db/store.ts";
import { type Command, defineCommand } from "../command.ts";
import { FOR_PERSON, messages, print } from "../terminal.ts";
import { askForKey, askForRoute } from "./llm-questions.ts";
import { addProvider, chooseRoute, commandFrom, ensureDeclared, saveKey } from "./llm-setup.ts";

const { paint } = FOR_PERSON;
const PROVIDER = z
  .string()
  .regex(/^[a-z][\w-]*$/, "must be a word that starts with a small letter")
  .describe("The provider's name in config.toml.");

const show = defineCommand({
  name: "llm",
  description: "Show which language model each role goes to, and what was spent today.",
  examples: ["llm"],
  input: z.object({}),
  async run(_input, { json, settings }) {
    using store = openStore(settings.home, "read");
    const routes = routesInUse(settings).map(({ role, route }) => ({ role, ...route }));
    const spent_today = spentToday(store);
    const daily_cap = settings.llm_daily_tokens;
    const uses = settings.llm_uses;
    if (json) return print(JSON.stringify({ routes, uses, spent_today, daily_cap }));
    if (routes.length === 0) return print("No language model is used. `moorline llm use` chooses one.");
    const lines = routes.map((each) => `${paint("id", each.role.padEnd(10))}  ${routeName(each)} ${each.effort ?? ""}`);
    const totals = `Smaller uses: ${uses.join(", ") || "none"}.\n${count(spent_today, "token")} spent today, under a cap of ${count(daily_cap, "token")}.`;
    return print(`${lines.map((line) => line.trimEnd()).join("\n")}\n\n${totals}`);
  },
});

const use = defineCommand({
  name: "llm use",
  description: "Choose a language model, for every role or for one. With no route, it asks.",
  examples: [
    "llm use",
    "llm use claude:haiku",
    "llm use openai:gpt-5.5 --effort low --role pages",
    "llm use ollama:nomic-embed-text --role embeddings",
    "llm use none",
  ],
  positionals: ["route"],
  input: z.object({
    route: z.string().optional().describe("PROVIDER, PROVIDER:MODEL, or none."),
    role: z
      .enum([...ROLES, "embeddings"])
      .optional()
      .describe("Only this role. Embeddings stay local unless they are named."),
    effort: z.string().optional().describe("The reasoning level, such as low or high, as the provider spells it."),
  }),
  async run({ route, role, effort }, { json, settings }) {
    const written = [route ?? (await askForRoute(settings)), effort].filter(Boolean).join(" ");
    const { key, value } = await chooseRoute(written, role, settings);
    await print(json ? JSON.stringify({ key, value }) : `${paint("id", key)} is ${JSON.stringify(value)}.`);
    if (written === "none") return;
    messages.info(
      role === "embeddings"
        ? "Every entry, indexed file and query now goes to that provider, to be embedded."
        : "The notes and code that a command works on go to that provider. Try it with `moorline doctor --probe`.",
    );
  },
});

const add = defineCommand({
  name: "llm add",
  description: "Declare a provider with an address or a command of its own.",
  examples: [
    "llm add local --type openai-chat --url http://127.0.0.1:8080/v1",
    "llm add mine --type command -- my-model --quiet",
  ],
  positionals: ["provider"],
  passesThrough: true,
  input: z.object({
    provider: PROVIDER,
    type: z.enum(PROVIDER_TYPES).optional().describe("What it speaks. The default is its name."),
    url: z.string().optional().describe("Its address, ending in /v1 for all but Ollama."),
    key_env: z.string().optional().describe("The variable that holds its key."),
  }),
  async run({ provider, type, url, key_env }, { json, settings, rest }) {
    if (!type && !Object.hasOwn(PROVIDERS, provider)) {
      throw new UsageError(`Say what ${provider} speaks with --type: one of ${PROVIDER_TYPES.join(", ")}.`);
    }
    const command = commandFrom(rest);
    const added = addProvider(settings.home, provider, { type: type ?? provider, url, key_env, command });
    if (json) return print(JSON.stringify({ provider, ...added }));
    // Without --url the vendor's address is used. Print it, in case the user meant a local server.
    const address = added.url ?? PROVIDERS[added.type].defaults.url;
    return print(`Added ${provider}${address ? `, at ${address}` : ""}. Choose it with \`moorline llm use\`.`);
  },
});

const models = defineCommand({
  name: "llm models",
  description: "List the models that a provider offers.",
  examples: ["llm models ollama"],
  positionals: ["provider"],
  input: z.object({ provider: PROVIDER }),
  async run({ provider }, { json, settings }) {
    ensureDeclared(settings.home, provider);
    const models = await listModels(provider, { settings });
    await print(json ? JSON.stringify({ models }) : models.map(oneLine).join("\n") || `${provider} lists no models.`);
  },
});

const key = defineCommand({
  name: "llm key",
  description: "Save a provider's key, typed or piped in, to a file that only you can read.",
  examples: ["llm key anthropic", "llm key openai < key.txt"],
  positionals: ["provider"],
  input: z.object({ provider: PROVIDER }),
  async run({ provider }, { json, settings }) {
    const given = process.stdin.isTTY ? await askForKey() : await Bun.stdin.text();
    if (!given.trim()) throw new UsageError("No key was given. Type it when asked, or pipe it in.");
    const path = saveKey(settings.home, provider, given);
    await print(json ? JSON.stringify({ path }) : `Saved in ${path}.`);
  },
});

export const LLM_COMMANDS: Command[] = [show, use, add, models, key];
