import { z } from "zod";
import { billed, type Connection, jsonIn, ModelFailure, type Provider, shaped, stopped, TOKENS } from "../provider.ts";
import { openAiUsage } from "./openai.ts";
import { eventsOf, exitFailure, runProgram } from "./program.ts";

const CATALOGUE = z.object({ models: z.array(z.looseObject({ slug: z.string(), visibility: z.string() })) });
const EVENT = z.object({
  item: z.object({ type: z.string(), text: z.string().optional(), phase: z.string().nullish() }).optional(),
  error: z.object({ message: z.string() }).optional(),
  usage: z
    .object({
      input_tokens: TOKENS,
      output_tokens: TOKENS,
      cached_input_tokens: TOKENS,
      cache_write_input_tokens: TOKENS,
    })
    .optional(),
});

// Codex has no switch for "no tools". Some come with features, and the rest with the model's row in its catalogue.
const FEATURES_OFF = `hooks plugins apps memories shell_tool unified_exec multi_agent view_image image_generation goals
  sleep_tool tool_suggest browser_use computer_use`.split(/\s+/);
const WITHOUT_TOOLS = {
  tool_mode: null,
  apply_patch_tool_type: null,
  multi_agent_version: null,
  model_messages: null,
  experimental_supported_tools: [],
  supports_search_tool: false,
};
const SETTINGS = [
  ...FEATURES_OFF.map((feature) => `features.${feature}=false`),
  'model_catalog_json="models.json"',
  'web_search="disabled"',
  "project_doc_max_bytes=0",
  "tools.experimental_request_user_input.enabled=false",
  "skills.include_instructions=false",
  "include_environment_context=false",
  "include_permissions_instructions=false",
];
const ISOLATED = ["--ephemeral", "--ignore-user-config", "--skip-git-repo-check", "--sandbox=read-only"];

async function catalogue({ command }: Connection, signal: AbortSignal): Promise<z.output<typeof CATALOGUE>["models"]> {
  const finished = await runProgram([...command, "debug", "models"], { signal });
  if (finished.status !== 0) throw exitFailure(finished);
  return shaped(CATALOGUE, jsonIn(finished.stdout)).models;
}

export const codex: Provider = {
  defaults: { command: ["codex"] },
  async complete({ system, prompt, model, effort, signal }, connection) {
    const row = (await catalogue(connection, signal)).find(({ slug, visibility }) =>
      model ? slug === model : visibility === "list",
    );
    if (!row) throw new ModelFailure(`it has no such model. See \`moorline llm models ${connection.name}\``);
    const settings = [...SETTINGS, ...(effort ? [`model_reasoning_effort="${effort}"`] : [])];
    const flags = [...ISOLATED, `--model=${row.slug}`, ...settings.flatMap((setting) => ["-c", setting])];
    const finished = await runProgram([...connection.command, "exec", "--json", ...flags, "-"], {
      stdin: prompt,
      signal,
      files: { "models.json": JSON.stringify({ models: [{ ...row, ...WITHOUT_TOOLS, base_instructions: system }] }) },
    });
    const events = eventsOf(finished).flatMap((event) => EVENT.safeParse(event).data ?? []);
    const { usage, error } = events.findLast((event) => event.usage ?? event.error) ?? {};
    // Codex states no tokens for a turn that fails.
    const [, reason] = /^Incomplete response.*reason: (\w+)/.exec(error?.message ?? "") ?? [];
    if (reason) throw billed(stopped(reason, "the server's limit"), { model: row.slug });
    if (finished.status !== 0 || !usage) throw exitFailure(finished, error?.message);
    const { input_tokens, output_tokens, cached_input_tokens, cache_write_input_tokens } = usage;
    return {
      text:
        events.findLast(({ item }) => item?.type === "agent_message" && item.phase !== "commentary")?.item?.text ?? "",
      model: row.slug,
      usage: openAiUsage(input_tokens, output_tokens, cached_input_tokens, cache_write_input_tokens),
    };
  },
  async models(connection, signal) {
    return (await catalogue(connection, signal)).flatMap(({ slug, visibility }) => (visibility === "list" ? slug : []));
  },
};
