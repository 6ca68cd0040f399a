// What a Markdown note's front matter means for its entry.
import { basename } from "node:path";
import { MAX_LABEL_CHARS, MAX_TAGS } from "../../../base/limits.ts";
import { clip } from "../../../base/text.ts";
import { NOTE_KINDS, type State } from "../../../store/entries/entry.ts";
import type { EntryRecord } from "../import-record.ts";
import { importanceOf, titled } from "../reading/mirror.ts";
import { NO, type NoteFields, timeIn } from "./note-fields.ts";

export const MARKDOWN = /\.(md|markdown)$/i;

const KINDS = [...NOTE_KINDS, "diary" as const];
const CREATED = ["created_at", "created", "date_created", "creation_date", "created_on", "date"];
const UPDATED = ["updated_at", "updated", "modified", "date_modified", "last_modified_at", "last_modified", "lastmod"];
/** As in a Jekyll post's name, or a daily note's in Obsidian, Logseq, Dendron and Foam. */
const DAY_IN_NAME = /(?<!\d)(?:19|20)\d\d([-_.])\d\d\1\d\d(?!\d)/;
/** The first word of a status, such as a decision record's "superseded by ADR-7". */
const STATUS: [RegExp, State][] = [
  [/^\W*(super[sc]eded|replaced)\b/i, "superseded"],
  [/^\W*(archived?|deprecated|obsolete|outdated|rejected|withdrawn|retired|deleted)\b/i, "archived"],
];
const SUCCESSOR = ["superseded_by", "replaced_by"];

export function describe(fields: NoteFields, body: string, file: string, modified: number): Partial<EntryRecord> {
  const updated_at = fields.time(...UPDATED);
  const created_at = fields.time(...CREATED) ?? timeIn(DAY_IN_NAME.exec(basename(file))?.[0] ?? "");
  const author = fields.text("author", "authors");
  // A date that another one overruled is not worth a warning.
  fields.passOver(...CREATED, ...UPDATED, "escaped");
  return {
    text: titled(fields.text("title"), body),
    source: file,
    kind: ["kind", "type"].map((name) => fields.choice(name, kindOf)).find(Boolean) ?? "note",
    topic: fields.text("topic") ?? basename(file).replace(MARKDOWN, ""),
    tags: tagsOf(fields),
    importance: importanceOf(fields.choice("importance", (text) => (Number.isFinite(+text) ? +text : undefined))),
    author: author && clip(author, MAX_LABEL_CHARS),
    state: stateOf(fields),
    created_at: created_at ?? updated_at ?? modified,
    updated_at,
  };
}

export function isPrivate(fields: NoteFields): boolean {
  const isHidden = fields.choice("visibility", (text) => /^private$/i.test(text) || undefined);
  return ["private", "confidential"].some((name) => fields.isGuarded(name)) || isHidden === true;
}

/** The names of the notes that replace this one. */
export function successorsOf(fields: NoteFields): string[] {
  return fields.list(...SUCCESSOR).filter((name) => !NO.test(name));
}

function kindOf(text: string): (typeof KINDS)[number] | undefined {
  return KINDS.find((kind) => kind === text.toLowerCase());
}

function tagsOf(fields: NoteFields): string[] {
  const tags = fields
    .list("tags", "tag", "categories", "category")
    .flatMap((list) => list.split(/[,，]|(?:^|\s)#|\]\] ?\[\[/))
    .map((tag) => tag.trim().replace(/^[["'#]+|(?<![\]"'])[\]"']+$/g, ""))
    .filter(Boolean);
  if (tags.length > MAX_TAGS) fields.warn(`Only the first ${MAX_TAGS} tags of a note are kept.`);
  return tags;
}

function stateOf(fields: NoteFields): State | undefined {
  const named = ["state", "status"].map((name) =>
    fields.choice(name, (text) => STATUS.find(([pattern]) => pattern.test(text))?.[1]),
  );
  const [isSuperseded, ...archived] = ["superseded", "archived", "deprecated", "obsolete", "deleted"].map((name) =>
    fields.isGuarded(name),
  );
  if (successorsOf(fields).length > 0 || isSuperseded || named.includes("superseded")) return "superseded";
  return archived.includes(true) || named.includes("archived") ? "archived" : undefined;
}
