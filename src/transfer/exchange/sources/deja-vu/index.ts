import { readFileSync } from "node:fs";
import { join } from "node:path";
import { xdgConfigFolder } from "../../../../agents/locations.ts";
import { derivedId } from "../../../../base/ids.ts";
import { localDay } from "../../../../base/time.ts";
import type { State } from "../../../../store/entries/entry.ts";
import type { EntryRecord, Owner, Unit } from "../../import-record.ts";
import type { ReadOptions, Source } from "../../import-source.ts";
import { Fields } from "../../reading/fields.ts";
import { headOf, isFile, isFolder } from "../../reading/files.ts";
import { mirror, paragraphs, titled } from "../../reading/mirror.ts";
import { lineUnits } from "../json-lines.ts";
import { ownerOf } from "./projects.ts";

const FILE = "notes.jsonl";
const KEYS = ["ts", "project", "text", "kind", "session", "state", "title", "tags", "src_ts"];
const RETIRED = new Map<string | undefined, { state: State; label: string }>([
  ["rejected", { state: "archived", label: "Rejected" }],
  ["stale", { state: "archived", label: "Stale" }],
  ["superseded", { state: "superseded", label: "Superseded" }],
]);

const fileAt = (path: string): string => (isFolder(path) ? join(path, FILE) : path);

/** Only the notes are deja-vu's own. The rest of its index is agents' conversations, which we read from the agents. */
export const dejaVu: Source = {
  name: "deja-vu",
  title: "deja-vu",
  usualPlaces: ({ env, home }) => [
    env.DEJA_NOTES_FILE || join(env.XDG_DATA_HOME || join(home, ".local/share"), "deja", FILE),
  ],
  recognises: (path) => isNotesFile(fileAt(path)),
  async *read(path, options): AsyncGenerator<Unit> {
    const notes = new Notes(options);
    yield* lineUnits(Bun.file(fileAt(path)).stream(), (text) => notes.take(Fields.parse(text)));
    for (const [session, lines] of notes.promoted)
      yield { place: { record: session }, read: () => notes.decision(session, lines) };
  },
};

/** Elsewhere than in deja-vu's folder, the first line must be unlike the JSON Lines that we take from anyone. */
function isNotesFile(path: string): boolean {
  const head = headOf(path);
  if (head && path.endsWith(`/deja/${FILE}`)) return true;
  try {
    const line = Fields.parse(/^(?:\xef\xbb\xbf)?\s*(.*)/.exec(head)?.[1] ?? "");
    const isOwnKind = line.has("session") || line.has("kind") ? wordOf(line, "kind") === "promoted" : true;
    return (
      isOwnKind && line.has("ts") && line.has("project") && Object.keys(line.values).every((key) => KEYS.includes(key))
    );
  } catch {
    return false;
  }
}

class Notes {
  /** The lines about each conversation, oldest first. A correction is a further line. */
  readonly promoted = new Map<string, Fields[]>();
  readonly #owners = new Map<string, Owner>();
  readonly #repeats = new Map<string, number>();
  /** `deja forget` leaves most notes in the file, and lists them here. */
  readonly #forgotten: Set<string>;
  readonly #excluded: string[];

  constructor(private readonly options: ReadOptions) {
    const { env, home } = options;
    const config = join(xdgConfigFolder(env), "deja");
    const index = env.DEJA_INDEX_DIR || join(home, ".cache/deja/index.db");
    const tombstones = [config, index].flatMap((folder) => linesOf(join(folder, "tombstones")));
    // One form names a note by its exact time, and so holds in any time zone.
    this.#forgotten = new Set(tombstones.map((key) => /\0deja-note-day:(.*Z):user:/.exec(key)?.[1] ?? key));
    const patterns = [...linesOf(join(config, "exclude")), ...(env.DEJA_EXCLUDE_PROJECTS ?? "").split(",")];
    this.#excluded = patterns.map((pattern) => pattern.trim().toLowerCase()).filter(Boolean);
  }

  take(line: Fields): EntryRecord[] {
    const text = line.required("text");
    const project = projectOf(line);
    const created_at = line.time("ts");
    if (wordOf(line, "kind") === "promoted") {
      this.promoted.getOrInsert(line.required("session"), []).push(line);
      return [];
    }
    const stamp = `${project}:${line.text("ts")}`;
    const repeat = this.#repeats.get(stamp) ?? 0;
    this.#repeats.set(stamp, repeat + 1);
    if (this.#isHidden(project, stamp, `deja:deja-${localDay(created_at ?? 0)}-${project}`)) return [];
    // With no source, it is found to be a duplicate of the same line imported as JSON Lines.
    return mirror(derivedId("deja-vu", stamp, repeat), {
      ...this.#ownerOf(project, false),
      text,
      tags: line.words("tags"),
      created_at,
    });
  }

  decision(session: string, lines: Fields[]): EntryRecord[] {
    const [first, last] = [lines[0], lines.at(-1)];
    if (!first || !last) return [];
    const project = projectOf(first);
    if (this.#isHidden(project, `deja:deja-note-${session.replaceAll(":", "-")}`)) return [];
    const retired = RETIRED.get(wordOf(last, "state"));
    // The line that takes a decision back often gives only the reason.
    const decided = (lines.findLast((line) => !RETIRED.has(wordOf(line, "state"))) ?? last).required("text");
    const reason = last.required("text");
    const verdict = retired && (reason === decided ? `${retired.label}.` : `${retired.label}: ${reason}`);
    return mirror(derivedId("deja-vu", session), {
      ...this.#ownerOf(project, true),
      kind: "decision",
      text: paragraphs(titled(last.text("title")?.replace(/…$/, ""), decided), verdict),
      tags: lines.findLast((line) => line.has("tags"))?.words("tags"),
      source: `deja-vu:${session}`,
      state: retired?.state,
      // As in deja-vu, a decision is as old as its conversation.
      created_at: first.time("src_ts", "ts"),
      updated_at: last.time("ts"),
    });
  }

  #isHidden(project: string, ...keys: string[]): boolean {
    const name = project.toLowerCase();
    const isExcluded = this.#excluded.some((pattern) => name.includes(pattern) || new Bun.Glob(pattern).match(name));
    return isExcluded || keys.some((key) => this.#forgotten.has(key));
  }

  #ownerOf(project: string, isPromoted: boolean): Owner {
    return this.#owners.getOrInsertComputed(project, () => ownerOf(project, isPromoted, this.options));
  }
}

/** The file is meant to be edited by hand. */
function wordOf(line: Fields, name: string): string | undefined {
  return line.text(name)?.trim().toLowerCase();
}

function projectOf(line: Fields): string {
  return line.text("project")?.trim() || "notes";
}

function linesOf(path: string): string[] {
  const lines = isFile(path) ? readFileSync(path, "utf8").split("\n") : [];
  return lines.map((line) => line.trim()).filter((line) => line && !line.startsWith("#"));
}
