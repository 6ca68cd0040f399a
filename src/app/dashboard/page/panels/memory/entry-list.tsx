import { Archive, ArchiveRestore, ChevronLeft, ChevronRight, Pin } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "../../../../../base/text.ts";
import { whole } from "../../core/format.ts";
import { route, setParams } from "../../core/route.ts";
import { useMayWrite } from "../../core/status.ts";
import { forget, restore, setPinned } from "../../entry/edits.ts";
import { Summary } from "../../entry/summary.tsx";
import { Button } from "../../ui/button.tsx";
import { Row } from "../../ui/layout.tsx";
import { type Entries, offsetOf, PAGE_SIZE } from "./use-entries.ts";

export function EntryList({ entries, total, current }: Entries & { current?: string }): VNode {
  const [ticked, setTicked] = useState<string[]>([]);
  const mayTick = useMayWrite() && entries.every(({ kind }) => kind !== "chunk");
  // Only ticked entries that are still listed count, so a bulk action never changes one that the user cannot see.
  const chosen = entries.map(({ id }) => id).filter((id) => ticked.includes(id));
  const toggle = (id: string): void =>
    setTicked(chosen.includes(id) ? chosen.filter((each) => each !== id) : [...chosen, id]);
  const onChosen = (edit: (ids: string[]) => Promise<void>) => () => edit(chosen).then(() => setTicked([]));
  const isAll = chosen.length === entries.length;
  return (
    <>
      <div class="list-head">
        {mayTick && (
          <input
            type="checkbox"
            aria-label="Select all"
            aria-keyshortcuts="a"
            checked={isAll}
            indeterminate={chosen.length > 0 && !isAll}
            onChange={() => setTicked(isAll ? [] : entries.map(({ id }) => id))}
          />
        )}
        {chosen.length === 0 ? (
          <Pager shown={entries.length} total={total} />
        ) : (
          <>
            <b class="fill">{chosen.length} selected</b>
            {entries[0]?.state === "active" ? (
              <>
                <Button icon={Pin} label="Pin selected" onClick={onChosen((ids) => setPinned(ids, true))} />
                <Button icon={Archive} label="Forget selected" shortcut="F" onClick={onChosen(forget)} />
              </>
            ) : (
              <Button icon={ArchiveRestore} label="Restore selected" shortcut="R" onClick={onChosen(restore)} />
            )}
          </>
        )}
      </div>
      <ul class="scroll" aria-label="Entries" key={JSON.stringify({ ...route.value.params, id: undefined })}>
        {entries.map((entry) => (
          <li key={entry.id} class={mayTick ? "tickable" : undefined}>
            {mayTick && (
              <input
                type="checkbox"
                tabIndex={-1}
                aria-label="Select"
                aria-keyshortcuts={entry.id === current ? "x" : undefined}
                checked={chosen.includes(entry.id)}
                onChange={() => toggle(entry.id)}
              />
            )}
            <Row isCurrent={entry.id === current} onClick={() => setParams({ id: entry.id })}>
              <Summary entry={entry} />
            </Row>
          </li>
        ))}
      </ul>
    </>
  );
}

function Pager({ shown, total }: { shown: number; total?: number }): VNode {
  if (total === undefined) return <span class="muted fill">{count(shown, "hit")}, the best first</span>;
  const offset = offsetOf(route.value.params);
  const turn = (by: number) => () => setParams({ offset: String(Math.max(offset + by, 0) || ""), id: undefined });
  return (
    <>
      <span class="muted fill">
        {shown < total
          ? `${whole(offset + 1)}–${whole(offset + shown)} of ${whole(total)}`
          : count(total, "entry", "entries")}
      </span>
      <Button
        look="icon"
        icon={ChevronLeft}
        label="Previous page"
        shortcut="["
        disabled={offset === 0}
        onClick={turn(-PAGE_SIZE)}
      />
      <Button
        look="icon"
        icon={ChevronRight}
        label="Next page"
        shortcut="]"
        disabled={offset + shown >= total}
        onClick={turn(PAGE_SIZE)}
      />
    </>
  );
}
