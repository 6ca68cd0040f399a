import { withoutFenced } from "../../../base/fence.ts";
import { derivedId } from "../../../base/ids.ts";
import { MAX_ENTRY_BYTES } from "../../../base/limits.ts";
import { inParts, partId } from "../../../base/parts.ts";
import { stripPrivate } from "../../../base/redact/private.ts";
import { redactSecrets } from "../../../base/redact/secrets.ts";
import type { Draft, Kind } from "../../../store/entries/entry.ts";
import { admit } from "../../../store/entries/intake.ts";
import type { Revision } from "../../../store/entries/revisions.ts";
import type { EntryRecord } from "../import-record.ts";
import type { Destination, Owners } from "./owners.ts";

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

  /** Returns no draft for a text that is wholly private, and several for one that is too long for an entry. */
  prepare(record: EntryRecord): Incoming[] {
    if (isWhollyPrivate(record.text)) {
      this.redacted.add("private");
      return [];
    }
    if (Buffer.byteLength(record.text) <= MAX_ENTRY_BYTES) return [this.#incoming(record)];
    // The text is redacted before it is split, or a cut could separate a secret or a private span from its marker.
    const { text, found } = redactSecrets(stripPrivate(withoutFenced(record.text)));
    for (const kind of found) this.redacted.add(kind);
    const kind = kindOf(record);
    const id = record.id ?? this.#idOf({ ...record, kind, text }, this.owners.of(record));
    return inParts(text).map((part, index) => {
      const key = index === 0 ? record.key : undefined;
      return this.#incoming({ ...record, id: partId(id, index), text: part, key, revisions: undefined });
    });
  }

  #incoming(record: EntryRecord): Incoming {
    const fields = this.#admit(record);
    const kept = (record.revisions ?? []).filter(({ content }) => !isWhollyPrivate(content.text));
    const revisions = kept.map((each) => ({
      ...this.#admit(each),
      content: this.#admit(each.content),
    }));
    const destination = this.owners.of(record);
    const draft = { ...fields, kind: kindOf(fields), project: destination.seq };
    return {
      draft: { ...draft, id: record.id ?? this.#idOf(draft, destination) },
      destination,
      hasOwnId: record.id !== undefined && !record.mirrored,
      mirrored: record.mirrored,
      anchors: record.anchors,
      revisions: [...new Map(revisions.map((each) => [each.number, each])).values()],
    };
  }

  #idOf({ kind, session, source, speaker, created_at, text }: Omit<Draft, "project">, project: Destination): string {
    const id = derivedId(project.id, kind, session, source, speaker, created_at, text);
    if (kind !== "message" || (source && created_at)) return id;
    // With no source or time to tell them apart, the second "ok" of a conversation is still a turn of its own.
    const seen = this.#repeats.get(id) ?? 0;
    this.#repeats.set(id, seen + 1);
    return derivedId(id, seen);
  }

  #admit<Given extends Parameters<typeof admit>[0]>(given: Given): Given {
    const { fields, redacted } = admit(given);
    for (const kind of redacted) this.redacted.add(kind);
    return fields;
  }
}

function kindOf({ kind, session }: EntryRecord): Kind {
  return kind ?? (session ? "message" : "note");
}

function isWhollyPrivate(text: string): boolean {
  return text.trim() !== "" && stripPrivate(text).trim() === "";
}
