// Records steps, and reads them back from the archive.
import { resolve } from "node:path";
import { isRecord } from "../../base/records.ts";
import { parsePrompt } from "../transcripts/client-text.ts";
import type { Dialect } from "../transcripts/dialect.ts";
import { stringOf, textOf } from "../transcripts/json.ts";
import { keptInput, type Recorder } from "../transcripts/recorder.ts";
import type { ToolUse } from "../transcripts/secret-reads.ts";
import { commandCall, fileCall, mcpCall, otherCall } from "../transcripts/tool-calls.ts";
import type { Occupancy, ToolCall, Voice } from "../transcripts/types.ts";
import type { CallStep, SaidStep, Step } from "./step.ts";
import { PATH_FIELDS, pathsIn, type Tools } from "./tools.ts";

/** Each agent joins the server's name to the tool's in its own way. */
const OUR_TOOL = /^(?:mcp_+)?moorline[-_]+(\w+)$/;

/** A step as it is recorded and archived. */
type Row = Step & { kind?: keyof Tools; promptId?: string };

export function stepDialect(client: string): Dialect {
  return {
    isBulk: () => false,
    read: (row, recorder) => record(client, row as unknown as Row, recorder),
    wordsOf: (row) => (row.type === "said" ? row.text : undefined),
    toolUsesOf,
    occupancyOf: (row) => occupancyOf(row as unknown as Row),
    occupancyHint: /./,
    structuralFields: ["voice", "call"],
    inputFields: ["input"],
  };
}

/** Gives calls one shape, so that the contents of a secret file are found whatever the agent's tool calls them. */
export function asRows(steps: Step[], tools: Tools): Record<string, unknown>[] {
  return steps.map((step) => (step.type === "call" ? { ...step, ...shapeOf(step, tools) } : { ...step }));
}

function shapeOf({ name, input }: CallStep, tools: Tools): { kind?: keyof Tools; input: object } {
  const fields = isRecord(input) ? input : { input };
  if (tools.command.includes(name)) return { kind: "command", input: { command: textOf(fields.command) } };
  const kind = tools.edit.includes(name) ? "edit" : tools.read.includes(name) ? "read" : undefined;
  const paths = pathsIn(input);
  if (!kind || paths.length === 0) return { input: structuredClone(fields) };
  const rest = Object.entries(fields).filter(([field]) => !PATH_FIELDS.includes(field));
  return { kind, input: { paths, content: Object.fromEntries(rest) } };
}

function record(client: string, row: Row, recorder: Recorder): boolean {
  const { state } = recorder;
  state.at = row.at ?? state.at;
  state.cwd = row.cwd ?? state.cwd;
  state.promptId = row.promptId ?? state.promptId;
  if (row.type === "start") {
    const { id, relation, parentId } = row;
    state.conversation ??= { client, id, relation, parentId };
  } else {
    state.format = "known";
  }
  if (state.conversation) {
    state.conversation.cwd ??= state.cwd;
    state.conversation.branch = row.branch ?? state.conversation.branch;
  }

  const sourceId = `${client}:${row.type === "call" ? `call:${row.call}` : row.id}`;
  const keep = (fields: object): void =>
    recorder.keep(sourceId, { ...row, ...fields, at: state.at, cwd: state.cwd, promptId: state.promptId });
  switch (row.type) {
    case "said": {
      const said = saidIn(row, sourceId, recorder);
      const text = recorder.turn(sourceId, said.voice, said.text);
      if (text) keep({ voice: said.voice, text });
      break;
    }
    case "call": {
      const call = callOf(row, state.cwd);
      recorder.begin(row.call, call);
      keep({ input: keptInput(call, row.input) });
      break;
    }
    case "result": {
      // A result whose call is unknown is dropped: it might be Moorline's own output, which must not be stored again.
      const call = recorder.take(row.call);
      if (call) keep({ output: recorder.finish(sourceId, call, row) });
      break;
    }
    case "usage":
      recorder.response(sourceId, row.model, { ...row.tokens, cacheWriteHour: 0 });
      break;
    case "compaction":
      recorder.event(sourceId, { kind: "compaction" });
      keep({});
      break;
  }
  return true;
}

function saidIn({ voice, text }: SaidStep, sourceId: string, { state }: Recorder): { voice: Voice; text: string } {
  if (voice !== "user" && voice !== "script" && voice !== "mid-turn") return { voice, text };
  const { typed } = parsePrompt(text);
  if (typed && voice !== "mid-turn") state.promptId = sourceId;
  const { conversation } = state;
  if (conversation?.relation === "subagent") return { voice: "other-agent", text: typed };
  // One prompt of a person's makes the conversation theirs.
  if (conversation && typed) conversation.isScripted = voice === "script" && conversation.isScripted !== false;
  return { voice, text: typed };
}

function callOf({ kind, name, input }: CallStep & Pick<Row, "kind">, cwd: string | undefined): ToolCall {
  if (kind === "command") return commandCall(textOf(isRecord(input) && input.command));
  if (kind) {
    const paths = pathsIn(input).map((path) => (cwd ? resolve(cwd, path) : path));
    return fileCall(kind, paths);
  }
  const ourTool = OUR_TOOL.exec(name)?.[1];
  return ourTool ? mcpCall("moorline", ourTool, input) : otherCall(name);
}

function toolUsesOf(row: Record<string, unknown>): ToolUse[] {
  const id = stringOf(row.call);
  if (row.type === "call" && isRecord(row.input)) return [{ id, input: row.input }];
  const rewriteOutput: ToolUse["rewriteOutput"] = (change) => {
    row.output = change(textOf(row.output));
  };
  return row.type === "result" ? [{ id, rewriteOutput }] : [];
}

function occupancyOf(row: Row): Occupancy | undefined {
  if (row.type === "compaction") return { tokens: 0 };
  if (row.type !== "usage") return undefined;
  const tokens = Object.values(row.tokens).reduce((sum, count) => sum + count, 0);
  return tokens > 0 ? { tokens, window: row.window } : undefined;
}
