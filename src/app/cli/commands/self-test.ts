import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Client } from "@modelcontextprotocol/client";
import { z } from "zod";
import { messageOf, UserError } from "../../../base/errors.ts";
import { withoutRuntimeVariables } from "../../../base/runtime-variables.ts";
import { selfCommand, VERSION } from "../../../base/self.ts";
import { verifyModel } from "../../../models/embed/install.ts";
import { findModel } from "../../../models/embed/models.ts";
import { defineCommand } from "../command.ts";
import { messages, print } from "../terminal.ts";

const NOTE = "Invoices are kept in PostgreSQL because billing needs transactions.";
const KEYWORD_QUERY = "invoices";
/** Shares no word with the note, so only the model can connect the two. */
const MEANING_QUERY = "which database stores customer payment records";
const TIMEOUT_MS = 60_000;
const RETRY_MS = 200;

export const command = defineCommand({
  name: "self-test",
  description: "Save and recall a note over MCP in a scratch store. Your own store is not touched.",
  examples: ["self-test"],
  input: z.object({}),

  async run(_input, { settings, json }) {
    const semantic = (await verifyModel(settings.models, findModel(settings.model))).length === 0;
    const scratch = mkdtempSync(join(tmpdir(), "moorline-"));
    const env = {
      ...withoutRuntimeVariables(),
      MOORLINE_HOME: join(scratch, "home"),
      // A short idle time ends a worker that we fail to stop, because it was still starting or we were interrupted.
      MOORLINE_IDLE_SECONDS: "5",
      MOORLINE_MODE: "trusted",
      MOORLINE_MODEL: settings.model,
      MOORLINE_MODELS: settings.models,
      MOORLINE_RUNTIME: settings.runtime,
    };
    try {
      await saveAndRecall(scratch, env, semantic ? [KEYWORD_QUERY, MEANING_QUERY] : [KEYWORD_QUERY]);
    } catch (cause) {
      throw new UserError(`The self-test failed: ${messageOf(cause)}\nRun \`moorline doctor\` for the cause.`, {
        cause,
      });
    } finally {
      Bun.spawnSync([...selfCommand(), "worker", "--stop"], { env });
      rmSync(scratch, { recursive: true, force: true });
    }
    const how = semantic ? "by keyword and by meaning" : "by keyword (`moorline setup` fetches the model for the rest)";
    messages.info(`Self-test passed: saved a note over MCP and recalled it ${how}.`);
    if (json) await print(JSON.stringify({ passed: true, semantic }));
  },
});

async function saveAndRecall(cwd: string, env: Record<string, string>, queries: string[]): Promise<void> {
  // Loaded here so that no other command pays for the client library.
  const { Client } = await import("@modelcontextprotocol/client");
  const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
  const [command = "", ...args] = [...selfCommand(), "serve"];
  const client = new Client({ name: "moorline-self-test", version: VERSION });
  try {
    await client.connect(new StdioClientTransport({ command, args, cwd, env }));
    await call(client, "remember", { text: NOTE });
    for (const query of queries) await recall(client, query);
  } finally {
    await client.close();
  }
}

/** A note becomes findable by meaning only once the worker has embedded it. */
async function recall(client: Client, query: string): Promise<void> {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    const answer = await call(client, "search", { query });
    if (answer.includes(NOTE)) return;
    if (Date.now() > deadline) throw new Error(`a search for "${query}" missed the note, and answered: ${answer}`);
    await Bun.sleep(RETRY_MS);
  }
}

async function call(client: Client, name: string, input: Record<string, string>): Promise<string> {
  const { content, isError } = await client.callTool({ name, arguments: input });
  const text = content.map((block) => (block.type === "text" ? block.text : "")).join("\n");
  if (isError) throw new Error(`${name} answered: ${text}`);
  return text;
}
