// A model's verdict on a suspected conflict. It is shown beside the pair, and settles nothing.
import { z } from "zod";
import { fence } from "../../base/fence.ts";
import { clip, oneLine } from "../../base/text.ts";
import type { Conflict } from "../../knowledge/graph/find-conflicts.ts";
import { completeJson } from "../../models/llm/complete.ts";
import type { Payer } from "../../models/llm/meter.ts";
import { entryBySeq } from "../../store/entries/lookup.ts";
import { opinionOn } from "./findings.ts";

const PAIRS_PER_CALL = 20;
const SECONDS = 45;

const TASK = `Each numbered pair holds an older and a newer note from a project's memory. Give each pair one verdict:
"duplicate" if they say the same, "replacement" if the newer updates the older, "contradiction" if they cannot both hold
and neither is plainly the update, or "compatible" if both can stand.
Reply with JSON alone: {"verdicts": [{"pair": 1, "verdict": "...", "reason": "one sentence"}]}.`;
const VERDICT = z.enum(["duplicate", "replacement", "contradiction", "compatible"]);
const REPLY = z.object({ verdicts: z.array(z.object({ pair: z.int(), verdict: VERDICT, reason: z.string() })) });

/** Asks a model, in one call, about the first suspected conflicts that have no verdict yet. */
export async function judgeConflicts(conflicts: Conflict[], payer: Payer): Promise<void> {
  const { store } = payer;
  const pairs = conflicts
    .filter((pair) => pair.kind !== "contradiction" && !opinionOn(store, pair))
    .slice(0, PAIRS_PER_CALL);
  if (pairs.length === 0) return;
  const lines = pairs.map(
    ({ older, newer }, index) => `${index + 1}.\nOlder: ${oneLine(older.text)}\nNewer: ${oneLine(newer.text)}`,
  );
  const { verdicts } = await completeJson(
    "gate",
    { system: TASK, prompt: fence(lines.join("\n")), seconds: SECONDS },
    REPLY,
    payer,
  );
  store.writeDerived(() => {
    for (const { pair, verdict, reason } of verdicts) {
      const judged = pairs[pair - 1];
      if (!judged || [judged.older, judged.newer].some(({ seq, hash }) => entryBySeq(store, seq)?.hash !== hash))
        continue;
      const values = [judged.older.seq, judged.newer.seq, verdict, clip(oneLine(reason), 300)];
      store.run("INSERT OR REPLACE INTO conflict_opinions VALUES (?, ?, ?, ?)", ...values);
    }
  });
}
