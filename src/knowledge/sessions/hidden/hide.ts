// Redacts hidden values in batches, cursors, archived rows and entries.

import { mapStrings } from "../../../agents/transcripts/json.ts";
import type { ArchiveFormat } from "../../../agents/transcripts/reader.ts";
import type { Batch } from "../../../agents/transcripts/types.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import type { HiddenValues } from "./values.ts";

/**
 * The fields that identify or classify a turn, event, fact or cursor. They are never redacted, even on a chance match.
 */
const STRUCTURAL =
  /^(?:type|kind|role|tag|status|state|timestamp|model|cwd|branch|from|superseded_by|id|sourceId|promptId)$/;

/** `format` is given for an archived row, which has its agent's own fields too. */
function hideIn<Value>(value: Value, hidden: HiddenValues, format?: ArchiveFormat): Value {
  if (Array.isArray(value)) return value.map((item) => hideIn(item, hidden, format)) as Value;
  if (typeof value === "string") return hidden.hide(value) as Value;
  if (typeof value !== "object" || value === null) return value;
  const fields = Object.entries(value).map(([name, item]) => {
    if (STRUCTURAL.test(name) || format?.structuralFields.includes(name)) return [name, item];
    if (format?.inputFields.includes(name)) return [name, mapStrings(item, (text) => hidden.hide(text))];
    return [/^\w+$/.test(name) ? name : hidden.hide(name), hideIn(item, hidden, format)];
  });
  return Object.fromEntries(fields);
}

export function hideInJson(json: string, hidden: HiddenValues, format?: ArchiveFormat): string {
  return JSON.stringify(hideIn(JSON.parse(json), hidden, format));
}

export function hideInBatch(batch: Batch, hidden: HiddenValues, format: ArchiveFormat): Batch {
  if (hidden.size === 0) return batch;
  const { turns, events, archive, cursor } = batch;
  return {
    ...batch,
    turns: hideIn(turns, hidden),
    events: hideIn(events, hidden),
    archive: archive.map((row) => ({ ...row, json: hideInJson(row.json, hidden, format) })),
    cursor: hideInCursor(cursor, hidden),
  };
}

export function hideInCursor(cursor: Batch["cursor"], hidden: HiddenValues): Batch["cursor"] {
  const pending = cursor.state.pending.map(([id, call]): (typeof cursor.state.pending)[number] => [
    id,
    hideIn(call, hidden),
  ]);
  return { ...cursor, state: { ...cursor.state, pending, queued: hideIn(cursor.state.queued, hidden) } };
}

/** Redacts the text, topic and tags of an entry, a draft or a revision's content. */
export function withoutHidden<Worded extends Partial<Pick<Entry, "text" | "topic" | "tags">>>(
  worded: Worded,
  hidden: HiddenValues,
): Worded {
  const { text, topic, tags } = worded;
  return { ...worded, ...hideIn({ text, topic, tags }, hidden) };
}
