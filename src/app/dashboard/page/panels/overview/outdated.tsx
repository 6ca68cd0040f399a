import type { VNode } from "preact";
import { count } from "../../../../../base/text.ts";
import { hrefOf } from "../../core/route.ts";
import { useQuery } from "../../core/use-query.ts";
import { InstructionSummary, Summary } from "../../entry/summary.tsx";
import { Section } from "../../ui/layout.tsx";
import { Loaded, Notices } from "../../ui/loaded.tsx";
import { type Item, queueOf } from "../review/queue.ts";

/** How many notes of each verdict, and how many lines. Review has the rest. */
const SHOWN = 3;

/** The notes and the lines of instruction files that the code no longer bears out. */
export function Outdated(): VNode {
  const review = useQuery("review", { limit: SHOWN });
  const checked = useQuery("instructions", {}, { live: false });
  const lines = checked.data?.findings ?? [];
  const { contradicted = 0, stale = 0 } = review.data?.counts ?? {};
  const total = contradicted + stale + lines.length;
  return (
    <Section
      title="Out of date"
      aside={total > 0 && <a href={hrefOf("review")}>Settle {count(total, "case")} in Review</a>}
    >
      <Notices notices={checked.error ? [checked.error] : checked.notices} />
      <Loaded query={review}>
        {(data) => (
          <>
            {queueOf(data, lines.slice(0, SHOWN))
              .filter(({ note, instruction }) => note ?? instruction)
              .map((item) => (
                <Case key={item.key} item={item} />
              ))}
            {checked.isLoading && <p class="muted">Checking the instruction files…</p>}
            {total === 0 && checked.data !== undefined && <p class="muted">Nothing was found to be out of date.</p>}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Case({ item: { key, note, instruction } }: { item: Item }): VNode {
  return (
    <a class="card" href={hrefOf("review", { item: key })}>
      {note && <Summary entry={note} />}
      {instruction && <InstructionSummary instruction={instruction} />}
      <span class="muted one-line">{(note ?? instruction)?.reason}</span>
    </a>
  );
}
