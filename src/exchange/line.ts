import { z } from "zod";
import { UserError } from "../base/errors.ts";
import { parseTime } from "../base/time.ts";
import { KINDS, STATES } from "../memory/entry.ts";
import type { ImportRecord } from "./import/record.ts";

// One line of the JSON Lines format. Only `text` is needed; null stands for a missing field, and unknown ones are ignored.

const name = z.union([z.string(), z.number().transform(String)], "expected text");
const id = z.string().regex(/^[0-9a-f]{24}$/);
const word = z.string().trim().toLowerCase();
const time = z.union([z.string(), z.number()], "expected a date").transform(parseTime);
const tags = z.union([z.array(name), z.string().transform((list) => list.split(","))], "expected a list of tags");

const content = z.object({
  kind: word.pipe(z.enum(KINDS).exclude(["chunk"])),
  text: z.string(),
  tags,
  topic: name.nullable(),
  importance: z.coerce.number().pipe(z.int().min(1).max(5)),
  pinned: z.boolean(),
  state: word.pipe(z.enum(STATES)),
  superseded_by: id.nullable(),
});

const revision = z.object({
  id,
  number: z.int().min(1),
  parents: z.array(id),
  device: id,
  action: z.string().regex(/^[a-z-]{1,32}$/),
  author: name.nullable(),
  created_at: time,
  content,
});

const origin = { key: name, author: name, source: name, session: name, speaker: name, branch: name, commit: name };

const line = content
  .extend({ ...origin, project: name, global: z.boolean(), created_at: time, updated_at: time })
  // Another tool's ids mean nothing here.
  .extend({ id: id.optional().catch(undefined), revisions: z.array(revision) })
  .partial()
  .required({ text: true });

export function parseLine(text: string): ImportRecord {
  const given = parseJson(text);
  if (typeof given !== "object" || given === null || Array.isArray(given)) {
    throw new UserError('It is not a JSON object. Write one entry a line, such as {"text": "…"}.');
  }
  const present = Object.entries(given).filter(([key, value]) => value !== null && (value !== "" || key === "text"));
  const { data, error } = line.safeParse(Object.fromEntries(present), { reportInput: true });
  if (data) return { ...data, type: "entry", git_commit: data.commit };
  const problems = error.issues.map(({ path, input, message }) =>
    input === undefined ? `"${path.join(".")}" is missing` : `"${path.join(".")}": ${message}`,
  );
  throw new UserError(`${problems.slice(0, 3).join("; ")}.`);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    // The parser's own message quotes the line, which has not been redacted yet.
    throw new UserError('It is not valid JSON. Write each entry whole on one line, such as {"text": "…"}.', { cause });
  }
}
