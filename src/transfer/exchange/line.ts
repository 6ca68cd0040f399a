import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { isRecord } from "../../base/records.ts";
import { PORTABLE_ANCHOR } from "../../knowledge/claims/anchoring/portable.ts";
import { LINK_TYPES } from "../../knowledge/graph/links.ts";
import { KINDS, STATES } from "../../store/entries/entry.ts";
import { FULL_ID, IMPORTANCE, NAME, parseFields, refuseNewerFormat, TAGS, TIME, WORD } from "./fields.ts";
import type { EntryRecord, ImportRecord } from "./import-record.ts";
import { ALIASES } from "./project-aliases.ts";

// One line of the JSON Lines format, which is also one file of a sync. An entry needs only `text`.
// Null stands for a missing field, and unknown ones are ignored.

const OWNER = { project: NAME, global: z.boolean(), aliases: ALIASES };
const AUTHORSHIP = { author: NAME, created_at: TIME, updated_at: TIME };

const CONTENT = z.object({
  kind: WORD.pipe(z.enum(KINDS).exclude(["chunk"])),
  text: z.string(),
  tags: TAGS,
  topic: NAME.nullable(),
  importance: IMPORTANCE,
  pinned: z.boolean(),
  state: WORD.pipe(z.enum(STATES)),
  superseded_by: FULL_ID.nullable(),
  verify: z.string().nullable(),
});

const REVISION = z.object({
  id: FULL_ID,
  number: z.int().min(1),
  parents: z.array(FULL_ID),
  device: FULL_ID,
  action: z.string().regex(/^[a-z-]{1,32}$/),
  author: NAME.nullable(),
  created_at: TIME,
  content: CONTENT.partial({ text: true, verify: true }),
});

const ENTRY = CONTENT.extend({
  ...OWNER,
  ...AUTHORSHIP,
  key: NAME,
  source: NAME,
  session: NAME,
  speaker: NAME,
  branch: NAME,
  commit: NAME,
  // Another tool's ids mean nothing here.
  id: FULL_ID.optional().catch(undefined),
  revisions: z.array(REVISION),
  /** Of the present text, or of the wording that a revision had. */
  anchors: z.array(PORTABLE_ANCHOR.and(z.object({ revision: FULL_ID.optional() }))),
})
  .partial()
  .required({ text: true });

const LINK = z
  .object({ ...AUTHORSHIP, id: FULL_ID, weight: z.number(), removed: z.boolean(), reason: NAME })
  .partial()
  .extend({ from: FULL_ID, to: FULL_ID, relation: WORD.pipe(z.enum(LINK_TYPES)) });

const FACT = z
  .object({
    ...OWNER,
    ...AUTHORSHIP,
    id: FULL_ID.optional().catch(undefined),
    entry: FULL_ID,
    confidence: z.number(),
    subject_type: NAME,
    object_type: NAME,
    valid_from: TIME,
    valid_to: TIME,
  })
  .partial()
  .extend({ subject: NAME, predicate: NAME, object: NAME });

export function parseLine(text: string): ImportRecord {
  const given = parseObject(text);
  refuseNewerFormat(given);
  // Other tools also call a plain note a "fact" or a "link".
  if (given.type === "link" && ("from" in given || !given.text)) {
    const link = parseFields(LINK, given);
    return { ...link, type: "link", reason: link.reason ?? null, weight: link.weight ?? 1 };
  }
  if (given.type === "fact" && ("predicate" in given || !given.text)) {
    const fact = parseFields(FACT, given);
    return { ...fact, type: "fact", valid_from: fact.valid_from ?? null };
  }
  return entryRecord(parseFields(ENTRY, given));
}

export function parseObject(text: string): Record<string, unknown> {
  const given = parseJson(text);
  if (isRecord(given)) return { ...given };
  throw new UserError('It is not a JSON object. Write one entry a line, such as {"text": "…"}.');
}

function entryRecord({ commit, anchors, ...entry }: z.output<typeof ENTRY>): EntryRecord {
  const revisions = entry.revisions?.map((each) => ({
    ...each,
    content: { ...each.content, text: each.content.text ?? entry.text, verify: each.content.verify ?? null },
  }));
  const wordings = new Map(revisions?.map(({ id, content }) => [id, content.text]));
  const worded = anchors?.flatMap(({ revision, ...anchor }) => {
    const text = revision ? wordings.get(revision) : undefined;
    return revision && text === undefined ? [] : { ...anchor, text };
  });
  return { ...entry, type: "entry", git_commit: commit, revisions, anchors: worded };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    // The parser's own message quotes the line, which has not been redacted yet.
    throw new UserError('It is not valid JSON. Write each entry whole on one line, such as {"text": "…"}.', { cause });
  }
}
