// A conversation in the editor's database: one row for itself, and one for each message, or "bubble".
import type { Database } from "bun:sqlite";
import { dirname, join } from "node:path";
import { folderOfWorkspace, localPath } from "../editors/workspace.ts";
import { filesIn } from "../locations.ts";
import { StepList } from "../steps/numbered.ts";
import { type Step, timeOf } from "../steps/step.ts";
import { openDatabase } from "../transcripts/database.ts";
import { fieldsOf, parseRecord, recordsOf, stringOf, textOf } from "../transcripts/json.ts";
import { hasConversations } from "./database.ts";
import { folderOfProject } from "./project-folder.ts";
import { callOf, commandOutcome, TOOLS } from "./tools.ts";

type Row = Record<string, unknown>;

const PERSON = 1;
/** The names that the shared code knows a tool's fields by. */
const FIELDS: Record<string, string> = {
  target_file: "file_path",
  targetFile: "file_path",
  relativeWorkspacePath: "file_path",
  code_edit: "new_string",
};
const LISTED_MS = 60_000;

/** Which workspace lists each conversation. It is kept for a while, since a backfill asks once for each. */
let listed: { storage: string; at: number; workspaces: Map<unknown, string> } | undefined;

export function stepsInDatabase({ file, id }: { file: string; id: string }): Step[] {
  using database = openDatabase(file);
  if (!hasConversations(database)) return [];
  const head = rowsBetween(database, `composerData:${id}`, `composerData:${id}`)[0]?.[1] ?? {};
  const bubbles = bubblesOf(database, id, head);
  const parentId = stringOf(fieldsOf(head.subagentInfo).parentComposerId);
  const list = new StepList({
    type: "start",
    id,
    at: timeOf(head.createdAt) ?? timeOf(bubbles[0]?.createdAt) ?? Date.now(),
    cwd: folderOf(join(dirname(file), "..", "workspaceStorage"), id, head, bubbles),
    ...(parentId && { relation: "subagent", parentId }),
  });
  // The last bubble is rewritten while the reply comes in.
  for (const bubble of head.status === "generating" ? bubbles.slice(0, -1) : bubbles) {
    const at = timeOf(bubble.createdAt) ?? timeOf(fieldsOf(bubble.timingInfo).clientRpcSendTime);
    list.said("reasoning", textOf(fieldsOf(bubble.thinking).text), at);
    list.said(bubble.type === PERSON ? "user" : "assistant", textOf(bubble.text), at);
    addCall(list, fieldsOf(bubble.toolFormerData), at);
  }
  return list.steps;
}

/** A value may be null, or bytes. */
function rowsBetween(database: Database, first: string, last: string): [key: string, value: Row][] {
  const sql = "SELECT key, CAST(value AS TEXT) AS json FROM cursorDiskKV WHERE key BETWEEN ? AND ? ORDER BY rowid";
  const rows = database.query<{ key: string; json: string | null }, string[]>(sql).all(first, last);
  return rows.map(({ key, json }) => [key, parseRecord(json ?? "") ?? {}]);
}

/** The conversation's own row gives their order, and leaves out those that were undone. In older ones it holds them. */
function bubblesOf(database: Database, id: string, head: Row): Row[] {
  const prefix = `bubbleId:${id}:`;
  const stored = new Map(rowsBetween(database, prefix, `${prefix}~`));
  const headers = [...recordsOf(head.fullConversationHeadersOnly), ...recordsOf(head.conversation)];
  const ordered = headers.map((header) => ({ ...header, ...stored.get(prefix + textOf(header.bubbleId)) }));
  return ordered.length > 0 ? ordered : [...stored.values()];
}

function addCall(list: StepList, call: Row, at: number | undefined): void {
  const name = stringOf(call.name);
  if (!name || call.userDecision === "rejected" || (call.status !== "completed" && call.status !== "error")) return;
  const given = Object.entries({ ...parseRecord(textOf(call.params)), ...parseRecord(textOf(call.rawArgs)) });
  const input = Object.fromEntries(
    given.map(([field, value]) => [Object.hasOwn(FIELDS, field) ? FIELDS[field] : field, value]),
  );
  const result = call.result ?? call.error;
  const outcome = TOOLS.command.includes(name) ? commandOutcome(result) : { output: "", exitCode: undefined };
  list.called(...callOf(name, input), { ...outcome, failed: call.status === "error" || Boolean(outcome.exitCode) }, at);
}

/** Each version of the editor notes it in another place. */
function folderOf(storage: string, id: string, head: Row, bubbles: Row[]): string | undefined {
  const stated = stringOf(fieldsOf(fieldsOf(head.workspaceIdentifier).uri).fsPath);
  if (stated) return stated;
  const opened = bubbles.flatMap(({ workspaceUris }) => workspaceUris).map(localPath);
  const project = bubbles.map(({ workspaceProjectDir }) => stringOf(workspaceProjectDir)).find(Boolean);
  const folder =
    opened.find(Boolean) ?? (project?.includes("/.cursor/projects/") ? folderOfProject(project, id) : project);
  if (folder) return folder;
  if (listed?.storage !== storage || Date.now() - listed.at > LISTED_MS) {
    listed = { storage, at: Date.now(), workspaces: workspacesByConversation(storage) };
  }
  const workspace = listed.workspaces.get(id);
  return workspace && folderOfWorkspace(workspace);
}

function workspacesByConversation(storage: string): Map<unknown, string> {
  const files = filesIn(storage, "*/state.vscdb");
  return new Map(files.flatMap((file) => conversationsListedIn(file).map((id) => [id, dirname(file)])));
}

function conversationsListedIn(file: string): unknown[] {
  try {
    using database = openDatabase(file);
    const sql = "SELECT CAST(value AS TEXT) FROM ItemTable WHERE key = 'composer.composerData'";
    const listing = parseRecord(textOf(database.query(sql).values().flat()));
    return recordsOf(listing?.allComposers).map(({ composerId }) => composerId);
  } catch {
    // One damaged workspace must not hold up the conversations of the others.
    return [];
  }
}
