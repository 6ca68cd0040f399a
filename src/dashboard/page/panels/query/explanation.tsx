import type { VNode } from "preact";
import type { RankedView } from "../../../../operations/rank.ts";
import { hrefOf } from "../../core/route.ts";

/** By the names in `search/pipeline.ts`. A stage that is missing here is shown by its name alone. */
export const STAGE_MEANINGS: Record<string, string> = {
  keywords: "Has the query's words, above all the rare ones",
  meaning: "Is close to the query in meaning",
  definitions: "Defines a name in the query",
  code: "What it defines, and what its file is called and for",
  facts: "Supports a fact about something that the query names",
  links: "Is linked to one of the best notes",
  turns: "A turn just before or after it matches",
  conversation: "Its conversation has a good match",
  dates: "Was written in the time that the query names",
  names: "Was said by someone whom the query names",
  person: "Was said by a person, not an agent",
  phrases: "Has the query's words in the query's order",
  when: "Tells of a time, which the query asks for",
  statements: "States a fact or a decision",
  preferences: "States a preference",
  importance: "Its importance, and whether it is pinned",
  engagement: "Has been edited or linked",
  recency: "Newer entries win near-ties",
  diversity: "Repeats a better hit word for word",
  balance: "Notes go ahead of a crowd of messages or code",
  conflicts: "Of two notes that conflict, the newer goes first",
  rerank: "The second model's judgement",
  verdict: "What it cites is gone from the code",
};

/** How a final score came about, stage by stage. Each bar starts where the one before it ended. */
export function Explanation({ hit: { id, score, parts = {} } }: { hit: RankedView }): VNode {
  let sum = 0;
  const steps = Object.entries(parts).map(([stage, part]) => {
    sum += part;
    return { stage, part, low: Math.min(sum - part, sum), high: Math.max(sum - part, sum) };
  });
  const share = (value: number): string => `${(100 * value) / Math.max(...steps.map(({ high }) => high))}%`;
  return (
    <table class="explanation" aria-label="Parts of the score">
      <tbody>
        {steps.map(({ stage, part, low, high }) => (
          <tr key={stage}>
            <th scope="row">
              {stage} <span class="muted">{STAGE_MEANINGS[stage]}</span>
            </th>
            <td class="track">
              <i class={part < 0 ? "loss" : stage} style={{ marginLeft: share(low), width: share(high - low) }} />
            </td>
            <td class="number">
              {part < 0 ? "−" : "+"}
              {Math.abs(part).toFixed(3)}
            </td>
          </tr>
        ))}
      </tbody>
      <tfoot>
        <tr>
          <td colSpan={2}>
            <a href={hrefOf("memory", { id })}>Open in Memory</a>
          </td>
          <td class="number">{score.toFixed(3)}</td>
        </tr>
      </tfoot>
    </table>
  );
}
