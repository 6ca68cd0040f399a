import {
  type CallToolResult,
  type Tool as ListedTool,
  ProtocolError,
  ProtocolErrorCode,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import { conversationOfCall } from "../../agents/caller.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { fence } from "../../base/fence.ts";
import { loadSettings, type Settings } from "../../base/settings.ts";
import { clip } from "../../base/text.ts";
import { logCall, type ToolCall } from "../../knowledge/sessions/metrics/call-log.ts";
import { OPERATIONS } from "../../operations/all.ts";
import { AGENT_PAGE_CHARS } from "../../operations/entries/get.ts";
import {
  type Caller,
  ONLY_READS,
  type Operation,
  type Style,
  type Tool,
  toolName,
} from "../../operations/operation.ts";
import { accessOf, isAllowed, PROJECT_INPUT, Service } from "../../operations/service.ts";
import { EditConflict } from "../../store/entries/rebase.ts";
import { readArguments } from "./arguments.ts";

const FOR_AGENT: Style = { forAgent: true, paint: (_role, text) => text };

interface Offer {
  operation: Operation;
  tool: Tool;
  schema: z.ZodObject;
}

/** The operations that are MCP tools: the default ones and those of the chosen sets. */
export class Toolbox {
  readonly #offers = new Map<string, Offer>();
  readonly #service = new Service();

  constructor(sets: string[]) {
    for (const operation of Object.values(OPERATIONS).flat()) {
      const { tool, input, name } = operation;
      if (!tool || (tool.set && !sets.includes(tool.set))) continue;
      const accepted = [...Object.keys(tool.fields), ...(tool.unlisted ?? [])];
      const shape = Object.fromEntries(accepted.map((field) => [field, input.shape[field]]));
      this.#offers.set(toolName(name), { operation, tool, schema: z.strictObject({ ...shape, ...PROJECT_INPUT }) });
    }
  }

  list(): ListedTool[] {
    const { mode } = loadSettings();
    return [...this.#offers.values()]
      .filter(({ operation }) => isAllowed(operation.access, mode))
      .map((offer) => describe(offer, mode));
  }

  async call(
    name: string,
    given: Record<string, unknown>,
    from: Omit<Caller, "confirm" | "progress">,
    meta?: Record<string, unknown>,
  ): Promise<CallToolResult> {
    const { operation, schema } = this.#offers.get(name) ?? this.#refuseUnknown(name);
    const started = performance.now();
    const conversation = conversationOfCall(meta);
    const answer = (text: string, call: Pick<ToolCall, "failed" | "ids" | "map" | "project">): CallToolResult => {
      const size = { ms: performance.now() - started, bytes: Buffer.byteLength(text) };
      logCall({ name, conversation, ...size, ...call }, from.cwd);
      const note =
        from.noProject && isAboutProject(given) && !text.includes(from.noProject) ? `\n${from.noProject}` : "";
      return { ...(call.failed && { isError: true }), content: [{ type: "text", text: text + note }] };
    };
    try {
      const stores = (input: Record<string, unknown>): boolean => accessOf(operation, input) === "write";
      const input = readArguments(given, { name, schema, stores });
      const caller = { ...from, confirm: async () => false, progress: () => {} };
      const result = await this.#service.perform(operation, input, caller);
      const text = [operation.render(result, FOR_AGENT), ...(operation.notices?.(result) ?? [])].join("\n");
      const project = PROJECT_INPUT.project.parse(input.project);
      return answer(text, { failed: false, ids: [], ...operation.served?.(result), project });
    } catch (error) {
      if (!(error instanceof UserError)) console.error(error);
      return answer(errorText(error), { failed: true, ids: [] });
    }
  }

  /** The protocol counts an unknown tool as a fault of the request, and not as a call that failed. */
  #refuseUnknown(name: string): never {
    const names = this.list().map((tool) => tool.name);
    const message = `There is no tool called ${clip(name, 80)}. Use one of: ${names.join(", ")}.`;
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
  }
}

function isAboutProject(given: Record<string, unknown>): boolean {
  return !["project", "global", "all_projects", "id"].some((field) => given[field]);
}

function errorText(error: unknown): string {
  if (!(error instanceof EditConflict)) return messageOf(error);
  return `${error.advice}\n${fence(clip(error.presentText, AGENT_PAGE_CHARS))}`;
}

/**
 * Every conversation pays for this list, so it keeps only types, choices and short hints. Bounds show up in errors.
 * A flag or a choice that the mode would refuse is left out.
 */
function describe({ operation, tool, schema }: Offer, mode: Settings["mode"]): ListedTool {
  const { properties = {}, required } = z.toJSONSchema(schema, { io: "input" });
  const hints: Tool["fields"] = { ...tool.fields, project: "path" };
  const allows = (field: string, value: unknown): boolean => isAllowed(accessOf(operation, { [field]: value }), mode);
  const brief = Object.entries(properties as Record<string, z.core.JSONSchema.JSONSchema>)
    .filter(([field, { type }]) => field in hints && (type !== "boolean" || allows(field, true)))
    .map(([field, { type, enum: choices, items }]) => [
      field,
      { type, enum: choices?.filter((choice) => allows(field, choice)), items, description: hints[field] || undefined },
    ]);
  return {
    name: toolName(operation.name),
    description: tool.description,
    inputSchema: JSON.parse(JSON.stringify({ type: "object", properties: Object.fromEntries(brief), required })),
    annotations: mode === "trusted" ? tool.annotations : ONLY_READS,
  };
}
