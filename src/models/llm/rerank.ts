import { z } from "zod";
import { fence } from "../../base/fence.ts";
import { oneLine } from "../../base/text.ts";
import { completeJson } from "./complete.ts";
import type { Payer } from "./meter.ts";

const SECONDS = 30;
const TASK = `Order the numbered passages by how well each answers the query, the best first.
Reply with JSON alone: {"order": [numbers]}.`;
const REPLY = z.object({ order: z.array(z.int()).min(1) });

/** Every index of `passages` once, the best first. Those that the model leaves out follow in their old order. */
export async function orderPassages(query: string, passages: string[], payer: Payer): Promise<number[]> {
  const numbered = passages.map((passage, index) => `${index + 1}. ${oneLine(passage)}`).join("\n");
  const prompt = `The query:\n${fence(query)}\n\nThe passages:\n${fence(numbered)}`;
  const { order } = await completeJson("rerank", { system: TASK, prompt, seconds: SECONDS }, REPLY, payer);
  const chosen = order.map((number) => number - 1).filter((index) => index in passages);
  return [...new Set([...chosen, ...passages.keys()])];
}
