import { Fields } from "../../reading/fields.ts";
import { paragraphs } from "../../reading/mirror.ts";
import { branchOf, type Dialect, type Node, type Turn, turnRecords } from "./conversation.ts";
import { withoutMarkers } from "./markers.ts";

export const chatgpt: Dialect = {
  recognises: (item) => "mapping" in item.values || "create_time" in item.values,
  records(item, thinking) {
    const nodes = Object.entries(item.child("mapping").values).map(([id, value]): Node => {
      const node = new Fields(value);
      const message = node.child("message");
      return { id, message, parent: node.text("parent"), time: message.time("create_time") };
    });
    if (nodes.length === 0) return [];
    const id = item.text("conversation_id") ?? item.required("id");
    return turnRecords(
      { service: "chatgpt", id, title: item.text("title"), started: item.time("create_time") },
      branchOf(nodes, item.text("current_node")).flatMap((node) => turnsOf(node, thinking)),
    );
  },
};

function turnsOf(node: Node, thinking: boolean): Turn[] {
  const { message } = node;
  const speaker = message.child("author").text("role");
  const isHidden = message.child("metadata").values.is_visually_hidden_from_conversation;
  if ((speaker !== "user" && speaker !== "assistant") || isHidden || (message.text("recipient") ?? "all") !== "all")
    return [];

  const content = message.child("content");
  const type = content.text("content_type");
  if (type === "thoughts" && thinking) {
    const text = paragraphs(...content.children("thoughts").map((thought) => thought.text("content")));
    return [{ node, speaker, text: withoutMarkers(text), part: { tag: "thinking" } }];
  }
  if (type !== "text" && type !== "multimodal_text") return [];
  // A part that is an object has `text` if it is transcribed speech, and none if it is an image.
  const parts = [content.values.parts]
    .flat()
    .map((part) => (typeof part === "string" ? part : new Fields(part).text("text")));
  return [{ node, speaker, text: paragraphs(...parts.map((part) => part && withoutMarkers(part))) }];
}
