import { UserError } from "../../../../base/errors.ts";
import { derivedId } from "../../../../base/ids.ts";
import type { Kind } from "../../../../store/entries/entry.ts";
import type { EntryRecord, Unit } from "../../import-record.ts";
import type { ReadOptions } from "../../import-source.ts";
import { Fields } from "../../reading/fields.ts";
import { mirror } from "../../reading/mirror.ts";
import { Wings } from "../../reading/palace.ts";
import { type Pieces, TEXT } from "./backends.ts";

/** Each piece of a mined file starts with the end of the one before, less any white space. */
const OVERLAP = { most: 100, least: 20 };

/** A palace's pieces, put back together as what was filed: a note, a diary entry, a mined file or an exchange. */
export class Drawers {
  readonly #wings: Wings;
  /** For each piece's id, the id of the drawer or mined file that it is part of. */
  readonly #wholes = new Map<string, string>();

  constructor(
    private readonly pieces: Pieces,
    options: ReadOptions,
  ) {
    this.#wings = new Wings(options);
    for (const [id, fetch] of pieces) {
      const piece = orEmpty(fetch);
      const wing = piece.text("wing");
      const file = piece.text("source_file");
      this.#wings.learn(wing, file);
      const parent = piece.text("parent_drawer_id") ?? piece.text("parent_entry_id") ?? id.replace(/_chunk_\d{6}$/, "");
      this.#wholes.set(id, kindOf(piece) === "page" ? `${wing}:${file}` : parent);
    }
  }

  /** Our id for a drawer or for one of its pieces. */
  entryOf(drawer: string): string {
    return derivedId("mempalace", this.#wholes.get(drawer) ?? drawer);
  }

  *units(): Generator<Unit> {
    for (const [whole, ids] of Map.groupBy(this.#wholes.keys(), (id) => this.#wholes.get(id) ?? id)) {
      yield { place: { record: `drawer ${ids[0]}` }, read: () => this.#record(whole, ids) };
    }
  }

  #record(whole: string, ids: string[]): EntryRecord[] {
    const pieces = ids.toSorted().flatMap((id) => this.pieces.get(id)?.() ?? []);
    const [first] = pieces.sort((a, b) => (a.number("chunk_index") ?? 0) - (b.number("chunk_index") ?? 0));
    // The registry only notes which files were mined.
    if (!first || first.text("room") === "_registry") return [];
    const kind = kindOf(first);
    const file = first.text("source_file");
    const texts = pieces.map((piece) => piece.required(TEXT));
    return mirror(derivedId("mempalace", whole), {
      ...this.#wings.ownerOf(first.text("wing"), kind === "diary"),
      kind,
      text: kind === "page" ? texts.map((text, index) => pastOverlap(texts[index - 1], text)).join("") : texts.join(""),
      topic: first.text("topic") ?? first.text("room"),
      tags: [first.text("hall")?.replace(/^hall_/, "")].filter((hall) => hall !== "general" && hall !== "diary"),
      source: file ?? `mempalace:${whole}`,
      author: first.text("agent") ?? first.text("added_by"),
      ...(kind === "message" && { session: first.text("session_id") ?? file, speaker: first.text("role") }),
      // MemPalace writes the time on the wall clock, with no zone.
      created_at: first.localTime("timestamp", "authored_at", "filed_at"),
      updated_at: kind === "message" ? undefined : first.localTime("last_modified"),
    });
  }
}

function kindOf(piece: Fields): Kind {
  if (piece.text("type") === "diary_entry") return "diary";
  if (["convos", "sweep"].includes(piece.text("ingest_mode") ?? "")) return "message";
  return piece.has("source_file") && (piece.has("source_mtime") || piece.has("line_start")) ? "page" : "note";
}

function pastOverlap(previous: string | undefined, text: string): string {
  if (previous === undefined) return text;
  for (let size = Math.min(OVERLAP.most, text.length); size >= OVERLAP.least; size--) {
    if (previous.endsWith(text.slice(0, size))) return text.slice(size);
  }
  return `\n\n${text}`;
}

/** Ignores a piece that cannot be read. Its error is reported later, when its drawer is read. */
function orEmpty(fetch: () => Fields): Fields {
  try {
    return fetch();
  } catch (error) {
    if (error instanceof UserError) return new Fields({});
    throw error;
  }
}
