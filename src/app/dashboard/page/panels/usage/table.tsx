import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { percent } from "../../core/format.ts";
import { Button } from "../../ui/button.tsx";

const SHOWN_ROWS = 8;

interface Props<Item> {
  items: Item[];
  /**
   * Cell renderers, by column heading. The first column takes the spare width, and the others are aligned as numbers.
   */
  columns: Record<string, (item: Item) => ComponentChildren>;
  /** Adds a bar for this amount after the first column. */
  bar?(item: Item): number;
  /** The text to show when there are no items. */
  none: string;
}

export function Table<Item>({ items, columns, bar, none }: Props<Item>): VNode {
  const [limit, setLimit] = useState(SHOWN_ROWS);
  if (items.length === 0) return <p class="muted">{none}</p>;
  const [[title = "", name] = [], ...numbers] = Object.entries(columns);
  const most = items.reduce((most, item) => Math.max(most, bar?.(item) ?? 0), 1);
  return (
    <>
      <table class="table">
        <thead>
          <tr>
            <th colSpan={bar ? 2 : 1}>{title}</th>
            {numbers.map(([heading]) => (
              <th key={heading} class="number">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {items.slice(0, limit).map((item, index) => (
            <tr key={index}>
              <td class="one-line name">{name?.(item)}</td>
              {bar && (
                <td class="bar">
                  <i style={{ width: percent(bar(item) / most) }} />
                </td>
              )}
              {numbers.map(([heading, cell]) => (
                <td key={heading} class="number">
                  {cell(item)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {items.length > limit && <Button look="quiet" label="Show more" onClick={() => setLimit(4 * limit)} />}
    </>
  );
}
