import { withoutFenced } from "../../../base/fence.ts";
import { MAX_LABEL_CHARS, MAX_TAGS } from "../../../base/limits.ts";
import { clip } from "../../../base/text.ts";
import { LINK_TYPES, type LinkType } from "../../../knowledge/graph/links.ts";
import type { EntryRecord, LinkRecord } from "../import-record.ts";

type Copy = Omit<EntryRecord, "type" | "id" | "text" | "tags"> & { text?: string; tags?: (string | undefined)[] };

/**
 * The copy of another program's record, or none of an empty one. The user cannot well edit that store,
 * so what is past our limits for labels is cut rather than refused.
 */
export function mirror(id: string, copy: Copy): EntryRecord[] {
  const text = withoutFenced(copy.text ?? "").replaceAll("\0", "");
  if (!text.trim()) return [];
  const label = (name?: string | null): string | undefined => (name ? clip(name, MAX_LABEL_CHARS) : undefined);
  const tags = (copy.tags ?? []).flatMap((tag) => label(tag) ?? []).slice(0, MAX_TAGS);
  const labels = { tags, topic: label(copy.topic), key: label(copy.key), session: label(copy.session) };
  return [{ kind: "note", ...copy, ...labels, type: "entry", mirrored: true, id, text }];
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter((part) => (part || "").trim()).join("\n\n");
}

/** A title is left out of a text that opens with it anyway. */
export function titled(title: string | undefined, text = ""): string {
  return title && text.slice(0, title.length + 8).includes(title) ? text : paragraphs(title, text);
}

export function importanceOf(rating: number | undefined): number | undefined {
  return rating === undefined ? undefined : Math.min(Math.max(Math.round(rating), 1), 5);
}

const NEAREST_TYPE = new Map<string, LinkType>([
  ["uses_service", "depends_on"],
  ["elaborates", "derived_from"],
  ["contrasts_with", "contradicts"],
]);

/** A link of our nearest type. The source's own name for it stays as the reason. */
export function linkOf(from: string, to: string, name: string, rest: Partial<LinkRecord> = {}): LinkRecord {
  const own = LINK_TYPES.find((type) => type === name);
  const relation = own ?? NEAREST_TYPE.get(name) ?? "related";
  return { ...rest, type: "link", from, to, relation, reason: rest.reason ?? (own ? undefined : name) };
}
