import type { VNode } from "preact";
import { dayOf } from "../core/format.ts";

export interface Timed {
  at: string;
  item: VNode;
}

/** A list of messages in time order, with a line that names each day. The messages show only their time. */
export function ByDays({ items }: { items: Timed[] }): VNode {
  const days = items.map(({ at }) => dayOf(at));
  return (
    <ol class="turns">
      {items.flatMap(({ at, item }, index) => [
        days[index] !== days[index - 1] && (
          <li key={`day ${at}`} class="new-day">
            {days[index]}
          </li>
        ),
        item,
      ])}
    </ol>
  );
}
