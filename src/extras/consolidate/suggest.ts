// Asks a model what to tidy. Nothing that it says is trusted: see vet.ts.

import { z } from "zod";
import { fence } from "../../base/fence.ts";
import { shortId } from "../../base/ids.ts";
import { oneLine } from "../../base/text.ts";
import { localMinuteWithZone } from "../../base/time.ts";
import { edgesAt, otherEnd } from "../../knowledge/graph/edges.ts";
import { completeJson } from "../../models/llm/complete.ts";
import type { Payer } from "../../models/llm/meter.ts";
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import type { Suggestion } from "./vet.ts";

const BATCH_CHARS = 24_000;
const NEIGHBOURS = 4;

const TASK = `Tidy these notes from a software project's memory. Most notes need nothing. You may propose:
{"kind": "merge", "ids": [two or more], "texts": ["one note"]} for notes that make the same point;
{"kind": "split", "ids": [one], "texts": [two or more]} for a note that makes unrelated points;
{"kind": "supersede", "ids": [the note that holds, then the ones that it outdates]};
{"kind": "unsure", "ids": [...]} for notes that disagree, where the notes do not show which holds.
Keep every fact, name, path and number, add none, and use no note twice. Give each step a one-sentence "reason".
Reply with JSON alone: {"steps": [...]}.`;
const REPLY = z.object({
  steps: z.array(
    z.object({
      kind: z.enum(["merge", "split", "supersede", "unsure"]),
      ids: z.array(z.string()),
      texts: z.array(z.string().trim().min(1)).default([]),
      reason: z.string().default(""),
    }),
  ),
});

/** Groups notes into prompt-sized batches, keeping conflicting and linked notes together where it can. */
export function batchesOf(store: Store, notes: Entry[], pairs: Entry[][]): Entry[][] {
  const waiting = new Map(notes.map((note) => [note.seq, note]));
  const batches: Entry[][] = [];
  let chars = Infinity;
  for (const { seq } of waiting.values()) {
    const rivals = pairs.filter((pair) => pair.some((each) => each.seq === seq)).flat();
    const near = [
      seq,
      ...rivals.map((each) => each.seq),
      ...edgesAt(store, seq, NEIGHBOURS).map((edge) => otherEnd(edge, seq)),
    ];
    if (chars > BATCH_CHARS) chars = 0;
    if (chars === 0) batches.push([]);
    for (const note of [...new Set(near)].flatMap((each) => waiting.get(each) ?? [])) {
      waiting.delete(note.seq);
      batches.at(-1)?.push(note);
      chars += note.text.length;
    }
  }
  return batches;
}

export async function suggest(batch: Entry[], payer: Payer): Promise<Suggestion[]> {
  const lines = batch.map(
    ({ id, kind, text, created_at }) => `[${shortId(id)}] ${localMinuteWithZone(created_at)} ${kind}: ${oneLine(text)}`,
  );
  const { steps } = await completeJson("summary", { system: TASK, prompt: fence(lines.join("\n")) }, REPLY, payer);
  return steps.flatMap(({ ids, ...step }) => {
    const notes = [...new Set(ids)].flatMap((id) => batch.find((note) => shortId(note.id) === id) ?? []);
    return notes.length === ids.length && notes.length > 0 ? [{ ...step, notes }] : [];
  });
}
