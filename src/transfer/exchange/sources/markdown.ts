import { basename, dirname, join } from "node:path";
import type { EntryRecord, ImportRecord, LinkRecord, Unit, Warn } from "../import-record.ts";
import type { Source } from "../import-source.ts";
import { describe, isPrivate, MARKDOWN } from "../notes/describe.ts";
import { NO, NoteFields } from "../notes/note-fields.ts";
import { NoteFolder, slugOf } from "../notes/note-folder.ts";
import type { NoteParts, Property } from "../notes/properties.ts";
import { Fields } from "../reading/fields.ts";
import { filesUnder, isFile, modifiedAt } from "../reading/files.ts";
import { linkOf, mirror, paragraphs } from "../reading/mirror.ts";

/** Logseq keeps the earlier versions of its pages among them. */
const OLD_COPY = /(^|\/)logseq\/(bak|version-files)\//;

export const markdown: Source = {
  name: "markdown",
  title: "Markdown notes",
  recognises: (path) => (isFile(path) ? MARKDOWN.test(path) : !filesUnder(path, MARKDOWN).next().done),
  read: (path, { projects }) =>
    noteUnits(path, (note) => ({ project: projectOf(note.fields, projects), text: finishedText(note) })),
};

export interface Note extends NoteParts {
  file: string;
  /** Its front matter as it is. */
  data: Fields;
  /** The same by type, with a record of which fields were read. */
  fields: NoteFields;
  /** What was read from it so far. */
  entry: Partial<EntryRecord>;
}

/** Lets an importer override the fields that are read from a note, and give its links a type. */
type Refinement = (note: Note) => Partial<EntryRecord> & { links?: LinkRecord[] };

/** One note a file, and a link for each wiki link or relative link between them. */
export function* noteUnits(from: string | NoteFolder, refine: Refinement): Generator<Unit> {
  const folder = typeof from === "string" ? notesAt(from) : from;
  for (const file of folder.files) yield { place: { file }, read: (warn) => recordsOf(folder, file, refine, warn) };
}

function notesAt(path: string): NoteFolder {
  if (isFile(path)) return new NoteFolder(dirname(path), [basename(path)]);
  const files = [...filesUnder(path, MARKDOWN)].filter((file) => !OLD_COPY.test(file));
  return new NoteFolder(path, files);
}

function recordsOf(folder: NoteFolder, file: string, refine: Refinement, warn: Warn): ImportRecord[] {
  const id = folder.idOf(file);
  const parts = folder.read(file);
  const { properties, body } = parts;
  const fields = new NoteFields(properties, warn);
  if (isPrivate(fields)) {
    warn("Notes that are marked private are not imported. One that an earlier import took is archived.");
    return [{ type: "entry", id, text: file, global: true, state: "archived", mirrored: "state" }];
  }
  if (parts.isUnbounded) warn("The front matter is never closed or runs into other text, so it was kept in the text.");
  if (fields.list("supersedes").some((name) => !NO.test(name) && !folder.find(file, name))) {
    warn('"supersedes" names no note in this folder, so none was marked as superseded.');
  }
  const entry = describe(fields, body, file, modifiedAt(join(folder.path, file)));
  const successor = folder.successorOf(file);
  if (successor) Object.assign(entry, { state: "superseded", superseded_by: folder.idOf(successor) });
  const data = new Fields(Object.fromEntries(properties.map(([name, value]) => [name.toLowerCase(), value])));
  const { links = [], ...note } = { ...entry, ...refine({ ...parts, file, data, fields, entry }) };

  const typed = new Set(links.flatMap(({ from, to }) => [from, to]));
  const values = properties.flatMap(([, value]) => [value].flat().filter((each) => typeof each === "string"));
  const others = folder.linkedFrom(file, [note.text, ...values].join("\n")).map((each) => folder.idOf(each));
  const related = others.filter((other) => !typed.has(other)).map((other) => linkOf(id, other, "related"));
  return [...mirror(id, note), ...links, ...related];
}

/**
 * The note's text, once every field that means something has been read. The rest are named in a warning, unless they
 * are all that the note has to say, as in a row of an Obsidian base.
 */
export function finishedText({ fields, body, entry, isUnbounded, isLogseq }: Note): string | undefined {
  const unused = isUnbounded || isLogseq ? [] : fields.unused();
  if (!body) return paragraphs(entry.text, unused.map(propertyLine).join("\n"));
  for (const [name] of unused) fields.warn("These fields have no place in an entry, and were left out.", name);
  return entry.text;
}

function propertyLine([name, value]: Property): string {
  const values = [value].flat().map((each) => (typeof each === "object" ? JSON.stringify(each) : each));
  return `${name}: ${values.join(", ")}`;
}

/** Many vaults have projects of their own, such as a kitchen to rebuild, so only a name that we know is followed. */
function projectOf(fields: NoteFields, projects: string[]): string | undefined {
  const name = fields.text("project");
  if (name === undefined) return undefined;
  const project = projects.find((each) => each === name) ?? projects.find((each) => slugOf(each) === slugOf(name));
  if (!project) fields.warn('"project" names none in `moorline project list`, and was ignored.');
  return project;
}
