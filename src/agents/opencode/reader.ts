import type { Database } from "bun:sqlite";
import { UserError } from "../../base/errors.ts";
import { withoutFenced } from "../../base/fence.ts";
import { splitTranscriptPath } from "../locations.ts";
import { documentReader } from "../steps/from-document.ts";
import { outlineOf } from "../steps/numbered.ts";
import { type Step, timeOf } from "../steps/step.ts";
import { openDatabase } from "../transcripts/database.ts";
import { digest, fieldsOf, numberOf, parseRecord, recordsOf, stringOf, textOf, tokensAt } from "../transcripts/json.ts";
import type { TranscriptReader } from "../transcripts/reader.ts";
import type { Voice } from "../transcripts/types.ts";
import { sessionIn } from "./database.ts";
import { TOOLS, unquoted } from "./tools.ts";

type Row = Record<string, unknown>;

/** A message of either version. */
interface Message {
  role: unknown;
  data: Row;
  parts: Row[];
}

/** In version 1, `opencode run` forbids the agent to ask anything. */
const NO_QUESTIONS = /"permission":"question"[^{}]*"action":"deny"/;

export const reader: TranscriptReader = documentReader({ client: "opencode", tools: TOOLS, load });

function load(path: string): Step[] {
  const { file, id } = splitTranscriptPath(path);
  using database = openDatabase(file);
  const session = sessionIn(database, id);
  if (!session) throw new UserError(`${file} does not hold the conversation ${id}. Import it again.`);
  const { layout, directory: cwd, parent_id: parentId, time_created: at, permission } = session;
  const messages = layout === 1 ? firstVersion(database, id) : secondVersion(database, id);
  // The last reply may still be growing. An earlier one that never completed was cut off for good.
  const last = messages.findLastIndex(({ role }) => role === "assistant");
  const isGrowing = last >= 0 && !fieldsOf(messages[last]?.data.time).completed;
  const start: Step = { type: "start", id, at, cwd, ...(parentId && { relation: "subagent", parentId }) };
  const isUnattended = NO_QUESTIONS.test(permission ?? "");
  const complete = isGrowing ? messages.slice(0, last) : messages;
  return [start, ...complete.flatMap((message) => messageSteps(message, isUnattended))];
}

function rowsOf(database: Database, sql: string, id: string): [key: string, data: Row][] {
  return database
    .query(sql)
    .values(id)
    .map(([key, json]) => [String(key), parseRecord(String(json)) ?? {}]);
}

function firstVersion(database: Database, id: string): Message[] {
  const allParts = rowsOf(database, "SELECT message_id, data FROM part WHERE session_id = ? ORDER BY id", id);
  const partsOf = Map.groupBy(allParts, ([message]) => message);
  const sql = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id";
  return rowsOf(database, sql, id).map(([message, data]) => {
    const parts = (partsOf.get(message) ?? []).map(([, part]) => part);
    const role = parts.some(({ type }) => type === "compaction") ? "compaction" : data.role;
    // A compaction's summary costs tokens, but is no reply.
    return { role, data, parts: data.summary === true ? [] : parts };
  });
}

function secondVersion(database: Database, id: string): Message[] {
  const sql = "SELECT type, data FROM session_message WHERE session_id = ? ORDER BY seq";
  return rowsOf(database, sql, id).map(([role, data]) => ({
    role,
    data,
    parts: role === "user" ? [{ type: "text", text: data.text }] : recordsOf(data.content),
  }));
}

function messageSteps({ role, data, parts }: Message, isUnattended: boolean): Step[] {
  const { created, completed } = fieldsOf(data.time);
  const at = timeOf(created);
  // A fork copies its origin's messages under new ids, so ours are made from the time and the content.
  const idOf = (...content: unknown[]): string => digest(JSON.stringify([created, ...content]));
  const said = (voice: Voice, type: string): Step => {
    const text = textOf(parts.filter((part) => part.type === type && !part.synthetic && !part.ignored));
    const step = { type: "said", id: idOf(voice, outlineOf(text)), at, voice, text } as const;
    const isRun = voice === "user" && (isUnattended || unquoted(text) !== text);
    return isRun ? { ...step, voice: "script", text: unquoted(text) } : step;
  };
  if (role === "compaction") return [{ type: "compaction", id: idOf(role), at }];
  if (role === "user") return [said("user", "text")];
  if (role !== "assistant") return [];
  const { cache } = fieldsOf(data.tokens);
  const tokens = {
    input: tokensAt(data.tokens, "input"),
    output: tokensAt(data.tokens, "output") + tokensAt(data.tokens, "reasoning"),
    cacheRead: tokensAt(cache, "read"),
    cacheWrite: tokensAt(cache, "write"),
  };
  const model = stringOf(data.modelID ?? fieldsOf(data.model).id);
  return [
    said("reasoning", "reasoning"),
    said("assistant", "text"),
    { type: "usage", id: idOf(completed, tokens), model, tokens },
    ...parts.filter(({ type }) => type === "tool").flatMap((part) => finishedCall(part, idOf, timeOf(completed))),
  ];
}

function finishedCall(part: Row, idOf: (call: string) => string, at: number | undefined): Step[] {
  const { status, input, output, content, error, metadata } = fieldsOf(part.state);
  if (status !== "completed" && status !== "error") return [];
  const call = textOf(part.callID ?? part.id);
  const exitCode = numberOf(fieldsOf(metadata).exit);
  const text = withoutFenced(textOf(fieldsOf(error).message ?? error ?? output ?? content)).trimEnd();
  const outcome = { output: text.replace(/\nExited with code \d+$/, ""), exitCode };
  return [
    { type: "call", call, at, name: textOf(part.tool ?? part.name), input },
    { type: "result", id: idOf(call), call, ...outcome, failed: status === "error" || Boolean(exitCode) },
  ];
}
