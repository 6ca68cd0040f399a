import { basename, dirname, join, posix } from "node:path";
import { UserError } from "../../../base/errors.ts";
import { derivedId } from "../../../base/ids.ts";
import { readText } from "../reading/files.ts";
import { isPrivate, MARKDOWN, successorsOf } from "./describe.ts";
import { NoteFields } from "./note-fields.ts";
import { type NoteParts, splitNote } from "./properties.ts";

/** A link that a note names the type of, such as `depends_on`. */
export interface Relation {
  type: string;
  target: string;
  context?: string;
}

export type RelationReader = (body: string) => Relation[];

const LINK = /\[\[([^[\]|#\n]{1,300})[^[\]\n]{0,300}\]\]|\]\(<?([^()<>#\n]{1,300}\.md)[>#)]/gi;

/** The notes of one folder. They are all read once beforehand, since a note is named and superseded by others. */
export class NoteFolder {
  readonly #byName = new Map<string, string>();
  readonly #bySlug = new Map<string, string>();
  readonly #successors = new Map<string, string>();

  constructor(
    readonly path: string,
    readonly files: string[],
    relationsIn: RelationReader = () => [],
  ) {
    const replacements: [file: string, Relation][] = [];
    // Of two notes with one name, the one nearer the top is meant.
    for (const file of files.toSorted((a, b) => b.length - a.length)) {
      for (const name of [basename(file), file]) this.#byName.set(nameKey(name), file);
      const { properties, body } = this.#readIfSound(file);
      const fields = new NoteFields(properties);
      if (isPrivate(fields)) continue;
      const aliases = fields.list("aliases", "alias").flatMap((list) => list.split(","));
      for (const name of [...aliases, basename(file), file, ...fields.list("title", "permalink")]) {
        if (slugOf(name)) this.#bySlug.set(slugOf(name), file);
      }
      const relations = [
        ...fields.list("supersedes").map((target) => ({ type: "supersedes", target })),
        ...successorsOf(fields).map((target) => ({ type: "superseded_by", target })),
        ...relationsIn(body),
      ];
      for (const each of relations) if (each.type.startsWith("supersede")) replacements.push([file, each]);
    }
    for (const [file, { type, target }] of replacements) {
      const other = this.find(file, target);
      if (other && type === "supersedes") this.#successors.set(other, file);
      if (other && type === "superseded_by") this.#successors.set(file, other);
    }
  }

  idOf(file: string): string {
    return derivedId("markdown", join(this.path, file));
  }

  read(file: string): NoteParts {
    return splitNote(readText(join(this.path, file)));
  }

  successorOf(file: string): string | undefined {
    return this.#successors.get(file);
  }

  /** The other note that `from` means by a name or a link. */
  find(from: string, name: string): string | undefined {
    return this.linkedFrom(from, name)[0] ?? this.#named(from, name);
  }

  /** The other notes that a text has wiki links or relative links to. */
  linkedFrom(from: string, text: string): string[] {
    const names = [...text.matchAll(LINK)].map(
      ([, name, relative = ""]) => name ?? posix.join(dirname(from), relative.replaceAll("%20", " ")),
    );
    return [...new Set(names.flatMap((name) => this.#named(from, name) ?? []))];
  }

  #named(from: string, name: string): string | undefined {
    const file = this.#byName.get(nameKey(name)) ?? this.#bySlug.get(slugOf(name));
    return file === from ? undefined : file;
  }

  /** A file that cannot be read is reported when its turn comes. */
  #readIfSound(file: string): NoteParts {
    try {
      return this.read(file);
    } catch (error) {
      if (error instanceof UserError) return { properties: [], body: "" };
      throw error;
    }
  }
}

function nameKey(name: string): string {
  return name.trim().replace(MARKDOWN, "").normalize("NFC").toLowerCase();
}

/** The same for a title and for the permalink or file name that was made from it. */
export function slugOf(name: string): string {
  return (nameKey(name).match(/[\p{L}\p{M}\p{N}+#]+/gu) ?? []).join("-");
}
