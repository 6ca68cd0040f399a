import { isUtf8 } from "node:buffer";
import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { derivedId } from "../../base/ids.ts";
import { isoTime } from "../../base/time.ts";
import { afterHandEdit } from "../../knowledge/claims/anchoring/anchor-note.ts";
import { parseAnchor, writtenClaims } from "../../knowledge/claims/anchoring/portable.ts";
import type { Anchor } from "../../knowledge/claims/anchors.ts";
import { MAP_KEY_PREFIX, mapKey } from "../../knowledge/claims/map-text.ts";
import { LINK_TYPES } from "../../knowledge/graph/links.ts";
import { phrase } from "../../knowledge/graph/phrase.ts";
import { DEFAULT_IMPORTANCE, type Entry, NOTE_KINDS } from "../../store/entries/entry.ts";
import { admit } from "../../store/entries/intake.ts";
import {
  FORMAT_VERSION,
  FULL_ID,
  IMPORTANCE,
  NAME,
  parseFields,
  refuseNewerFormat,
  TAGS,
  TIME,
  WORD,
} from "../exchange/fields.ts";
import { parseFrontMatter } from "../exchange/front-matter.ts";
import { withFrontMatter } from "../exchange/markdown.ts";
import { withCommentsOf } from "./comments.ts";

const MAX_LINKS = 200;
const MAX_REASON_CHARS = 1000;

/** People may give a note a name for an id. */
const SHARED_ID = NAME.transform((id) => FULL_ID.safeParse(id).data ?? derivedId(id));

/** A link to or from another shared note, by the id in its file. */
const LINK = z.object({
  type: WORD.pipe(z.enum(LINK_TYPES)),
  to: SHARED_ID.optional(),
  from: SHARED_ID.optional(),
  weight: z.number().optional(),
  reason: NAME.transform((reason) => phrase("reason", reason, MAX_REASON_CHARS).text).optional(),
});

// There is no field with which a file could pin itself, go global or retire another note.
const FRONT_MATTER = z
  .object({
    id: SHARED_ID,
    kind: WORD.pipe(z.enum(NOTE_KINDS)),
    area: NAME,
    topic: NAME,
    tags: TAGS,
    importance: IMPORTANCE,
    author: NAME,
    created: TIME,
    verify: z.string("expected a command in quotes"),
    links: z.array(LINK).max(MAX_LINKS),
    checked: z.looseObject({ at: TIME, wording: NAME }).partial(),
    claims: z.unknown(),
  })
  .partial();

export type SharedLink = z.output<typeof LINK>;

/** What one file says. */
export interface SharedNote extends Pick<Entry, "id" | "kind" | "text" | "tags" | "topic" | "importance"> {
  key: string | null;
  author: string | null;
  verify: string | null;
  created_at?: number;
  links: SharedLink[];
  anchor?: Anchor;
}

/** A file that is being written again, and the note's text as it was read from that. */
export interface EarlierFile {
  markdown: string;
  text: string;
}

/** Fields and comments that people added to the `earlier` file are kept. So is what reading redacted, unless the text has changed. */
export function renderNoteFile(note: SharedNote, earlier?: EarlierFile): string {
  const { id, kind, key, topic, tags, importance, author, created_at, links, anchor, text } = note;
  const fields = {
    moorline: FORMAT_VERSION,
    id,
    kind,
    area: key?.startsWith(MAP_KEY_PREFIX) ? key.slice(MAP_KEY_PREFIX.length) : null,
    topic,
    tags,
    importance: importance === DEFAULT_IMPORTANCE ? null : importance,
    author,
    created: created_at === undefined ? null : isoTime(created_at),
    links,
    verify: note.verify,
    checked: anchor && {
      at: isoTime(anchor.anchored_at),
      commit: anchor.commit ?? undefined,
      wording: wordingOf(text),
    },
    claims: anchor && writtenClaims(anchor),
  };
  const { data, body } = parseFrontMatter(earlier?.markdown ?? "");
  const added = Object.entries(data).filter(([name]) => !(name.toLowerCase() in fields));
  const markdown = withFrontMatter({ ...fields, ...Object.fromEntries(added) }, earlier?.text === text ? body : text);
  return earlier && Object.keys(data).length > 0 ? withCommentsOf(earlier.markdown, markdown) : markdown;
}

/** Parses a note's file, in which only the text is required. Like all outside text, it is checked and redacted. */
export function parseNoteFile(path: string, bytes: Buffer): SharedNote {
  if (!isUtf8(bytes) || bytes.includes(0)) throw new UserError("It is not UTF-8 text. Save it as UTF-8.");
  const markdown = bytes.toString();
  if (hasConflictMarkers(markdown)) throw new UserError("It holds conflict markers. Resolve the merge in it.");
  const { data, body } = parseFrontMatter(markdown);
  const lowered = Object.fromEntries(Object.entries(data).map(([name, value]) => [name.toLowerCase(), value]));
  refuseNewerFormat(lowered);
  const given = parseFields(FRONT_MATTER, lowered);
  const { id = derivedId(path), area, kind = area ? "map" : "note", tags = [], topic = null, author = null } = given;
  const key = area && kind === "map" ? mapKey(area) : null;
  const { fields } = admit({ text: body, tags, topic, author, key, verify: given.verify ?? null });
  return {
    id,
    kind,
    ...fields,
    importance: given.importance ?? DEFAULT_IMPORTANCE,
    created_at: given.created,
    links: given.links ?? [],
    anchor: anchorFrom(given, fields.text),
  };
}

function hasConflictMarkers(text: string): boolean {
  return /^\ufeff?<{7}(?: |$)/m.test(text) && /^>{7}(?: |$)/m.test(text);
}

function anchorFrom({ checked, claims, created }: z.output<typeof FRONT_MATTER>, text: string): Anchor | undefined {
  if (claims === undefined) return undefined;
  const { commit = null, at = created ?? 0, wording } = checked ?? {};
  // The file travels with its code, so no unmerged branch can excuse a claim that fails.
  const anchor = parseAnchor({ branch: null, commit, anchored_at: at, claims });
  return wording === wordingOf(text) ? anchor : afterHandEdit(anchor, text);
}

/** A hash of the text that ignores white space, since rewrapping a paragraph does not change what it cites. */
function wordingOf(text: string): string {
  return derivedId(text.replace(/\s+/g, " ")).slice(0, 12);
}
