// Applies hidden values to the shapes in which a conversation is recorded.
import { mapStrings } from "../../../agents/transcripts/json.ts";
import type { Batch } from "../../../agents/transcripts/types.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import type { HiddenValues } from "./values.ts";

/** The fields of rows, events, facts and cursors that place or classify. A chance match must not break them. */
const STRUCTURAL =
  /^(?:type|subtype|kind|role|status|state|timestamp|version|cli_version|history_mode|model|cwd|gitBranch|branch|from|superseded_by|id|uuid|parentUuid|(?:source|session|agent|prompt)Id|(?:tool_use|turn|parent_thread|forked_from)_id)$/;
/** What a tool was given has fields of any name. */
const FREE_FORM = ["input", "arguments"];

function hideIn<Value>(value: Value, hidden: HiddenValues): Value {
  if (Array.isArray(value)) return value.map((item) => hideIn(item, hidden)) as Value;
  if (typeof value === "string") return hidden.hide(value) as Value;
  if (typeof value !== "object" || value === null) return value;
  const fields = Object.entries(value).map(([name, item]) => {
    if (STRUCTURAL.test(name)) return [name, item];
    if (FREE_FORM.includes(name)) return [name, mapStrings(item, (text) => hidden.hide(text))];
    return [/^\w+$/.test(name) ? name : hidden.hide(name), hideIn(item, hidden)];
  });
  return Object.fromEntries(fields);
}

export function hideInJson(json: string, hidden: HiddenValues): string {
  return JSON.stringify(hideIn(JSON.parse(json), hidden));
}

export function hideInBatch(batch: Batch, hidden: HiddenValues): Batch {
  if (hidden.size === 0) return batch;
  const { turns, events, archive, cursor } = batch;
  return {
    ...batch,
    turns: hideIn(turns, hidden),
    events: hideIn(events, hidden),
    archive: archive.map((row) => ({ ...row, json: hideInJson(row.json, hidden) })),
    cursor: hideInCursor(cursor, hidden),
  };
}

export function hideInCursor(cursor: Batch["cursor"], hidden: HiddenValues): Batch["cursor"] {
  const pending = cursor.state.pending.map(([id, call]): (typeof cursor.state.pending)[number] => [
    id,
    hideIn(call, hidden),
  ]);
  return { ...cursor, state: { ...cursor.state, pending } };
}

/** For an entry, a draft or a revision's content. */
export function withoutHidden<Worded extends Partial<Pick<Entry, "text" | "topic" | "tags">>>(
  worded: Worded,
  hidden: HiddenValues,
): Worded {
  const { text, topic, tags } = worded;
  return { ...worded, ...hideIn({ text, topic, tags }, hidden) };
}
