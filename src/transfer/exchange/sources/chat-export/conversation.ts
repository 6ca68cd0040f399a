import { derivedId } from "../../../../base/ids.ts";
import type { EntryRecord } from "../../import-record.ts";
import type { Fields } from "../../reading/fields.ts";
import { mirror } from "../../reading/mirror.ts";

/** One service's way of writing an export. */
export interface Dialect {
  recognises(item: Fields): boolean;
  records(item: Fields, thinking: boolean): EntryRecord[];
}

/** Edits and retries make a conversation a tree. */
export interface Node {
  id: string;
  parent?: string;
  time?: number;
  message: Fields;
}

/** The messages from the root to `leaf`, or by default to the leaf that was written last. */
export function branchOf(nodes: Node[], leaf?: string): Node[] {
  const byId = new Map<string | undefined, Node>(nodes.map((node) => [node.id, node]));
  const parents = new Set(nodes.map(({ parent }) => parent));
  const leaves = nodes.filter(({ id }) => !parents.has(id)).sort((a, b) => (a.time ?? 0) - (b.time ?? 0));
  const branch = new Set<Node>();
  for (let node = byId.get(leaf) ?? leaves.at(-1); node && !branch.has(node); node = byId.get(node.parent))
    branch.add(node);
  return [...branch].reverse();
}

export interface Turn {
  node: Node;
  speaker: string;
  text?: string;
  /** Set for what goes with a message, such as `thinking`. */
  part?: { tag: string; index?: number };
}

export interface Conversation {
  service: string;
  id: string;
  title?: string;
  started?: number;
}

/** An export names no project, so its turns are global. One without a time takes that of the turn before. */
export function turnRecords({ service, id, title, started }: Conversation, turns: Turn[]): EntryRecord[] {
  let created_at = started;
  return turns.flatMap(({ node, speaker, text, part }) => {
    created_at = node.time ?? created_at;
    return mirror(derivedId(service, id, node.id, part), {
      kind: "message",
      global: true,
      text,
      speaker,
      created_at,
      tags: [part?.tag],
      session: id,
      topic: title,
      author: service,
      source: `${service}:${id}`,
    });
  });
}
