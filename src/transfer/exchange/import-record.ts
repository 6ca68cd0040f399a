import { UserError } from "../../base/errors.ts";
import type { Anchor } from "../../knowledge/claims/anchors.ts";
import type { FactDraft } from "../../knowledge/graph/facts.ts";
import type { Link, LinkType } from "../../knowledge/graph/links.ts";
import type { Content, Origin } from "../../store/entries/entry.ts";
import type { Revision } from "../../store/entries/revisions.ts";
import type { Alias } from "../../store/projects/aliases.ts";

// What every source yields. Text is as the source had it: the pipeline checks and redacts it.

/** The action of a revision that came from a source. */
export const IMPORT_ACTION = "import";

/** The project that a record belongs to. With none of these fields, it goes to the current project. */
export interface Owner {
  global?: boolean;
  /** A folder of the project. If it exists on this machine, it takes precedence over the name. */
  folder?: string;
  /** A project's name or id. */
  project?: string;
  /** The source's own name for the project, if `project` is a correction of it. */
  calledAtSource?: string;
  /** The remotes and root commits that identify its repository. Only those on the project's first record are used. */
  aliases?: Alias[];
}

export interface EntryRecord extends Partial<Content & Origin>, Owner {
  type: "entry";
  text: string;
  /** Without an id, one is derived from the rest of the record. */
  id?: string;
  /**
   * Set for a copy of another program's record, whose id stays the same when it is edited there.
   * A change becomes a revision. With `text`, no other field is followed, as this source does not know them.
   * With `state`, the record only sets the state of a copy that is already stored.
   */
  mirrored?: boolean | "text" | "state";
  created_at?: number;
  updated_at?: number;
  revisions?: Revision[];
  /** Each anchor belongs to the wording in its own `text`, or else to the entry's current text. */
  anchors?: (Anchor & { text?: string })[];
}

/** Joins two entries by their ids. They may come later in the source. */
export interface LinkRecord extends Partial<Omit<Link, "source" | "target" | "type">> {
  type: "link";
  from: string;
  to: string;
  relation: LinkType;
}

export interface FactRecord extends Omit<FactDraft, "project" | "entry">, Owner {
  type: "fact";
  /** The id of the entry that supports it. */
  entry?: string | null;
}

export type ImportRecord = EntryRecord | LinkRecord | FactRecord;

/** Where a record is in its source, for error messages. */
export interface RecordLocation {
  file?: string;
  line?: number;
  /** A row or a conversation, in the source's own terms. */
  record?: string;
}

/**
 * Tells the user of something that did not fail the unit. Equal messages are shown once, with the fields that they
 * were about, so a message must quote no value.
 */
export type Warn = (message: string, field?: string) => void;

/** One unit of a source, such as a line, a row or a conversation. `read` throws a `UserError` for a bad one. */
export interface Unit {
  place: RecordLocation;
  read(warn: Warn): ImportRecord[];
}

export type Units = Iterable<Unit> | AsyncIterable<Unit>;

export function badUnit(place: RecordLocation, message: string): Unit {
  return {
    place,
    read() {
      throw new UserError(message);
    },
  };
}
