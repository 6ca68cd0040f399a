import { statSync } from "node:fs";
import { rowsOf } from "../editors/rows.ts";
import { folderOfWorkspace } from "../editors/workspace.ts";
import { documentReader } from "../steps/from-document.ts";
import { StepList } from "../steps/numbered.ts";
import { type Step, timeOf } from "../steps/step.ts";
import { fieldsOf, mapStrings, parseRecord, recordsOf, stringOf, textOf } from "../transcripts/json.ts";
import type { TranscriptReader } from "../transcripts/reader.ts";
import { idOf, isSavedChat, storageOf } from "./folder.ts";
import { savedChat } from "./saved-chat.ts";
import { commandOutcome, partsOf, TOOLS } from "./tools.ts";

type Row = Record<string, unknown>;

/** The states of a reply that is still being written, or waits for the person. */
const UNFINISHED: unknown[] = [0, 4];
/** The fence that the editor puts around an edit's place in a reply. */
const BARE_FENCE = /^\s*```\w*\s*$/;

export const reader: TranscriptReader = {
  ...documentReader({
    client: "vscode",
    tools: TOOLS,
    load: (path) => (isSavedChat(path) ? stepsOfChat(path) : stepsOfEvents(path)),
  }),
  // No tokens are read from either file, so a hook need not open it.
  occupancy: async () => undefined,
};

function listFor(path: string, time: unknown, statedFolder?: unknown): StepList {
  const storage = storageOf(path);
  const cwd = stringOf(statedFolder) ?? (storage && folderOfWorkspace(storage));
  const at = timeOf(time) ?? Math.floor(statSync(path).mtimeMs);
  return new StepList({ type: "start", id: idOf(path), at, cwd });
}

function stepsOfEvents(path: string): Step[] {
  const rows = rowsOf(path);
  const list = listFor(path, rows[0]?.timestamp, fieldsOf(fieldsOf(rows[0]?.data).context).cwd);
  const started = new Map<unknown, Row>();
  for (const { type, timestamp, data: given } of rows) {
    const [data, at] = [fieldsOf(given), timeOf(timestamp)];
    if (type === "user.message") list.said("user", textOf(data.content), at);
    if (type === "assistant.message") {
      list.said("reasoning", textOf(data.reasoningText), at);
      list.said("assistant", textOf(data.content), at);
    }
    if (type === "tool.execution_start") started.set(data.toolCallId, data);
    const call = type === "tool.execution_complete" && started.get(data.toolCallId);
    if (call)
      addCall(list, call.toolName, call.arguments, textOf(fieldsOf(data.result).content), data.success === false, at);
  }
  return list.steps;
}

function stepsOfChat(path: string): Step[] {
  const chat = savedChat(path);
  const requests = recordsOf(chat.requests);
  const list = listFor(path, chat.creationDate ?? requests[0]?.timestamp);
  for (const request of requests) {
    list.said(request.isSystemInitiated ? "other-agent" : "user", textOf([request.message]), timeOf(request.timestamp));
    if (request === requests.at(-1) && UNFINISHED.includes(fieldsOf(request.modelState).value)) break;
    const { toolCallRounds, toolCallResults } = fieldsOf(fieldsOf(request.result).metadata);
    const rounds = recordsOf(toolCallRounds);
    for (const { response, toolCalls, timestamp } of rounds) {
      list.said("assistant", textOf(response), timeOf(timestamp));
      for (const { id, name, arguments: json } of recordsOf(toolCalls)) {
        const result = fieldsOf(toolCallResults)[textOf(id)];
        if (result) addCall(list, name, parseRecord(textOf(json)), textOfResult(result), false);
      }
    }
    if (!rounds.some(({ response }) => response)) list.said("assistant", shownText(request.response));
  }
  return list.steps;
}

function addCall(list: StepList, name: unknown, input: unknown, text: string, failed: boolean, at?: number): void {
  const { output, exitCode } = commandOutcome(text);
  const result = { output, exitCode, failed: failed || Boolean(exitCode) };
  for (const part of partsOf(input)) list.called(textOf(name), part, result, at);
}

/** A result is text, or a tree whose leaves are. */
function textOfResult(result: unknown): string {
  const texts: string[] = [];
  mapStrings(result, (text, field) => {
    if (field === "value" || field === "text") texts.push(text);
    return text;
  });
  return texts.join("\n");
}

/** A reply as the editor showed it, in which a file's or a symbol's name is a part of its own. */
function shownText(response: unknown): string {
  const parts = recordsOf(response).map(({ kind = "markdown", value, content, inlineReference, name }) => {
    const text = textOf(kind === "markdown" ? value : kind === "markdownContent" && fieldsOf(content).value);
    if (text) return BARE_FENCE.test(text) ? "\n\n" : text;
    const { name: symbol, path, uri } = fieldsOf(inlineReference);
    return kind === "inlineReference" ? textOf(name ?? symbol ?? path ?? fieldsOf(uri).path) : "\n\n";
  });
  return parts.join("").replace(/\n{3,}/g, "\n\n");
}
