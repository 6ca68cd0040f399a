import type { VNode } from "preact";
import type { RankedView } from "../../../../../operations/search/rank.ts";
import { PART_MEANINGS } from "../../../../../search/rank/stage-names.ts";
import { hrefOf } from "../../core/route.ts";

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
              {stage} <span class="muted">{PART_MEANINGS[stage]}</span>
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
