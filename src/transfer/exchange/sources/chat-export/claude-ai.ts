import { derivedId } from "../../../../base/ids.ts";
import type { EntryRecord } from "../../import-record.ts";
import type { Fields } from "../../reading/fields.ts";
import { mirror, paragraphs, titled } from "../../reading/mirror.ts";
import { branchOf, type Dialect, type Node, type Turn, turnRecords } from "./conversation.ts";

const SERVICE = "claude.ai";

const hasAny = (item: Fields, ...names: string[]): boolean => names.some((name) => name in item.values);

export const claudeAi: Dialect = {
  recognises: (item) =>
    hasAny(item, "chat_messages", "docs", "prompt_template", "conversations_memory", "project_memories"),
  records(item, thinking) {
    if (hasAny(item, "chat_messages")) return conversation(item, thinking);
    return hasAny(item, "docs", "prompt_template") ? project(item) : memories(item);
  },
};

function conversation(item: Fields, thinking: boolean): EntryRecord[] {
  let previous: string | undefined;
  const nodes = item.children("chat_messages").map((message, index): Node => {
    // Old exports name no parents, and hold one branch.
    const parent = message.text("parent_message_uuid") ?? previous;
    previous = message.text("uuid") ?? String(index);
    return { id: previous, parent, message, time: message.time("created_at") };
  });
  return turnRecords(
    { service: SERVICE, id: item.required("uuid"), title: item.text("name"), started: item.time("created_at") },
    branchOf(nodes).flatMap((node) => turnsOf(node, thinking)),
  );
}

function turnsOf(node: Node, thinking: boolean): Turn[] {
  const { message } = node;
  const speaker = message.text("sender") === "human" ? "user" : "assistant";
  const blocks = message.children("content");
  const textOf = (type: string): string =>
    paragraphs(...blocks.map((block) => block.text("type") === type && block.text(type)));
  // A message's `text` repeats all its blocks, so it is used only if none of them is thinking or a tool call.
  const hasOnlyText = blocks.every((block) => block.text("type") === "text");
  return [
    ...(thinking ? [{ node, speaker, text: textOf("thinking"), part: { tag: "thinking" } }] : []),
    { node, speaker, text: textOf("text") || (hasOnlyText ? message.text("text") : undefined) },
    ...message.children("attachments").map((file, index) => ({
      node,
      speaker,
      part: { tag: "attachment", index },
      text: file.has("extracted_content") ? titled(file.text("file_name"), file.text("extracted_content")) : undefined,
    })),
  ];
}

function note(name: string, copy: Parameters<typeof mirror>[1]): EntryRecord[] {
  const source = `${SERVICE}:${name}`;
  return mirror(derivedId(source), { ...copy, source, global: true, author: SERVICE });
}

function project(item: Fields): EntryRecord[] {
  // The starter project is a sample that every account is given.
  if (item.values.is_starter_project) return [];
  const name = `project/${item.required("uuid")}`;
  const topic = item.text("name");
  const brief = paragraphs(item.text("description"), item.text("prompt_template"));
  return [
    ...note(name, {
      topic,
      text: brief && titled(topic, brief),
      created_at: item.time("created_at"),
      updated_at: item.time("updated_at"),
    }),
    ...item.children("docs").flatMap((doc) =>
      note(`${name}/${doc.text("uuid") ?? doc.text("filename")}`, {
        kind: "page",
        topic,
        created_at: doc.time("created_at") ?? item.time("created_at"),
        text: doc.has("content") ? titled(doc.text("filename"), doc.text("content")) : undefined,
      }),
    ),
  ];
}

function memories(item: Fields): EntryRecord[] {
  const name = `memory/${item.text("account_uuid") ?? "account"}`;
  const byProject = item.child("project_memories");
  return [
    ...note(name, { topic: "memory", text: item.text("conversations_memory") }),
    ...Object.keys(byProject.values).flatMap((id) =>
      note(`project/${id}/memory`, { topic: "memory", text: byProject.text(id) }),
    ),
    ...item.children("memory_files").flatMap((file) =>
      note(`${name}/${file.text("path")}`, {
        topic: "memory",
        text: file.text("content"),
        created_at: file.time("updated_at"),
      }),
    ),
  ];
}
