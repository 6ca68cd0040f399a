import { basename, dirname, join, posix } from "node:path";
import { derivedId } from "../../../base/ids.ts";
import { NOTE_KINDS, STATES } from "../../../store/entries/entry.ts";
import { parseFrontMatter } from "../front-matter.ts";
import type { EntryRecord, ImportRecord, Unit } from "../import-record.ts";
import type { Source } from "../import-source.ts";
import { Fields } from "../reading/fields.ts";
import { filesUnder, isFile, modifiedAt, readText } from "../reading/files.ts";
import { importanceOf, linkOf, mirror, titled } from "../reading/mirror.ts";

const MARKDOWN = /\.(md|markdown)$/i;
const LINK = /\[\[([^[\]|#\n]{1,300})[^[\]\n]{0,300}\]\]|\]\(<?([^()<>#\n]{1,300}\.md)[>#)]/gi;

export const markdown: Source = {
  name: "markdown",
  title: "Markdown notes",
  recognises: (path) => (isFile(path) ? MARKDOWN.test(path) : !filesUnder(path, MARKDOWN).next().done),
  read: (path) => noteUnits(path),
};

/** Lets another importer override the fields that are read from a note. */
type Refinement = (note: { file: string; data: Fields; body: string }) => Partial<EntryRecord>;

/** One note a file, and a link for each wiki link or relative link between them. */
export function* noteUnits(path: string, refine?: Refinement): Generator<Unit> {
  const [folder, files] = isFile(path) ? [dirname(path), [basename(path)]] : [path, [...filesUnder(path, MARKDOWN)]];
  const idOf = (file: string): string => derivedId("markdown", join(folder, file));
  const names = files.flatMap((file) => [basename(file), file].map((name) => [nameKey(name), file] as const));
  const byName = new Map(names.sort(([, a], [, b]) => b.length - a.length));

  for (const file of files) {
    const read = (): ImportRecord[] => {
      const { data: given, body } = parseFrontMatter(readText(join(folder, file)));
      const data = new Fields(
        Object.fromEntries(Object.entries(given).map(([key, value]) => [key.toLowerCase(), value])),
      );
      const note = {
        ...described(data, body, file, modifiedAt(join(folder, file))),
        ...refine?.({ file, data, body }),
      };
      const targets = [...(note.text ?? "").matchAll(LINK)].flatMap(([, name, relative = ""]) => {
        const target = name ?? posix.join(dirname(file), relative.replaceAll("%20", " "));
        return byName.get(nameKey(target)) ?? [];
      });
      const links = [...new Set(targets)].filter((each) => each !== file);
      return [...mirror(idOf(file), note), ...links.map((each) => linkOf(idOf(file), idOf(each), "related"))];
    };
    yield { place: { file }, read };
  }
}

function described(data: Fields, body: string, file: string, modified: number): Partial<EntryRecord> {
  const word = (...names: string[]): string | undefined =>
    names
      .map((name) => data.text(name))
      .find(Boolean)
      ?.trim()
      .toLowerCase();
  const updated_at = data.localTime("updated_at", "updated", "modified");
  return {
    text: titled(data.text("title"), body),
    source: file,
    kind: [...NOTE_KINDS, "diary" as const].find((kind) => kind === word("kind", "type")) ?? "note",
    topic: data.text("topic") ?? basename(file).replace(MARKDOWN, ""),
    tags: [...data.words("tags"), ...data.words("tag")].flatMap((tag) => tag.split(/(?:^|\s+)#/)),
    importance: importanceOf(data.number("importance")),
    author: data.text("author"),
    state: /^(true|yes)$/.test(word("archived") ?? "")
      ? "archived"
      : STATES.find((state) => state === word("state", "status")),
    created_at: data.localTime("created_at", "created", "date") ?? updated_at ?? modified,
    updated_at,
  };
}

function nameKey(name: string): string {
  return name.trim().replace(MARKDOWN, "").normalize("NFC").toLowerCase();
}
