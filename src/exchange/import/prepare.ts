import { derivedId } from "../../base/ids.ts";
import { MAX_ENTRY_BYTES } from "../../base/limits.ts";
import type { Draft } from "../../memory/entry.ts";
import { admit } from "../../memory/intake.ts";
import type { Revision } from "../../memory/revisions.ts";
import { redactSecrets } from "../../redact/secrets.ts";
import type { Destination, Owners } from "./owners.ts";
import type { EntryRecord } from "./record.ts";

/** A UTF-16 unit takes at most three bytes. */
export const PART_CHARS = Math.floor(MAX_ENTRY_BYTES / 3);

/** An entry that has passed `admit`, with its id and its project. */
export interface Incoming extends Pick<EntryRecord, "mirrored" | "anchors"> {
  draft: Draft & { id: string };
  destination: Destination;
  /** Whether the id came from another Moorline store, where entries with equal text were kept apart. */
  hasOwnId: boolean;
  revisions: Revision[];
}

/** Turns one import's records into drafts. */
export class Preparer {
  /** The kinds of secret that were taken out. */
  readonly redacted = new Set<string>();
  readonly #repeats = new Map<string, number>();

  constructor(private readonly owners: Owners) {}

  prepare(record: EntryRecord): Incoming[] {
    const isLong = record.mirrored && Buffer.byteLength(record.text) > MAX_ENTRY_BYTES;
    return (isLong ? this.#inParts(record) : [record]).map((part) => this.#incoming(part));
  }

  #incoming(record: EntryRecord): Incoming {
    const fields = this.#admit(record);
    const revisions = (record.revisions ?? []).map((each) => ({
      ...this.#admit(each),
      content: this.#admit(each.content),
    }));
    const destination = this.owners.of(record);
    const kind = fields.kind ?? (fields.session ? "message" : "note");
    const draft = { ...fields, kind, project: destination.seq };
    return {
      draft: { ...draft, id: record.id ?? this.#idOf(draft, destination) },
      destination,
      hasOwnId: record.id !== undefined && !record.mirrored,
      mirrored: record.mirrored,
      anchors: record.anchors,
      revisions: [...new Map(revisions.map((each) => [each.number, each])).values()],
    };
  }

  #idOf({ kind, session, source, speaker, created_at, text }: Draft, project: Destination): string {
    const id = derivedId(project.id, kind, session, source, speaker, created_at, text);
    if (kind !== "message" || (source && created_at)) return id;
    // With no source or time to tell them apart, the second "ok" of a conversation is still a turn of its own.
    const seen = this.#repeats.get(id) ?? 0;
    this.#repeats.set(id, seen + 1);
    return derivedId(id, seen);
  }

  #inParts(record: EntryRecord): EntryRecord[] {
    // Redacted whole, or a cut could leave half of a secret that no rule recognises.
    const { text, found } = redactSecrets(record.text);
    for (const kind of found) this.redacted.add(kind);
    return [...cutAtLines(text)]
      .filter((part) => part.trim())
      .map((part, index) => {
        const id = index === 0 ? record.id : derivedId(record.id, index);
        return { ...record, id, text: part, key: index === 0 ? record.key : undefined, revisions: undefined };
      });
  }

  #admit<Given extends Parameters<typeof admit>[0]>(given: Given): Given {
    const { fields, redacted } = admit(given);
    for (const kind of redacted) this.redacted.add(kind);
    return fields;
  }
}

function* cutAtLines(text: string): Generator<string> {
  for (let start = 0; start < text.length; ) {
    const window = text.slice(start, start + PART_CHARS);
    const lineEnd = window.lastIndexOf("\n") + 1;
    const isLast = start + window.length === text.length;
    const part = isLast
      ? window
      : lineEnd > PART_CHARS / 2
        ? window.slice(0, lineEnd)
        : window.replace(/[\ud800-\udbff]$/, "");
    yield part;
    start += part.length;
  }
}
