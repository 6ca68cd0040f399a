import { CircleCheck } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { whole } from "../../core/format.ts";
import { oneOf, route, setParams } from "../../core/route.ts";
import { useQuery } from "../../core/use-query.ts";
import { CONFLICT_LABELS } from "../../entry/labels.ts";
import { Age, Badge, Excerpt, InstructionSummary, KindMark, Summary } from "../../entry/summary.tsx";
import { Empty } from "../../ui/empty.tsx";
import { Segments } from "../../ui/fields.tsx";
import { Row, Toolbar } from "../../ui/layout.tsx";
import { Loaded, Notices } from "../../ui/loaded.tsx";
import { Conflict, FailedNote } from "./cases.tsx";
import { Instruction } from "./instruction.tsx";
import { Finding, Proposal } from "./opinions.tsx";
import { PressGuard } from "./press-guard.tsx";
import { CATEGORY_LABELS, type Category, type Item, LINE_KEY, queueOf } from "./queue.ts";

/** How many items of each category are loaded. More appear as these are decided. */
const SHOWN = 50;
/** Not everyone has instruction files, and most people use no language model. */
const HIDDEN_WHILE_EMPTY = ["instructions", "findings", "proposed"];

export function Review(): VNode {
  const queue = useQuery("review", { limit: SHOWN });
  const only = oneOf(CATEGORY_LABELS, route.value.params.show);
  // This takes seconds and does not depend on the store, so the notes do not wait for it and it runs once.
  const checked = useQuery("instructions", {}, { live: false });
  const lines = (!checked.isLoading && checked.data?.findings) || [];
  const counts = queue.data && { ...queue.data.counts, instructions: lines.length };
  const notices = checked.isLoading ? [] : checked.error ? [checked.error] : checked.notices;
  const categories = Object.entries(CATEGORY_LABELS)
    .filter(
      ([category]) => !HIDDEN_WHILE_EMPTY.includes(category) || category === only || counts?.[category as Category],
    )
    .map(([category, label]) => [category, counts ? `${label} ${whole(counts[category as Category])}` : label]);
  return (
    <>
      <Toolbar title="Review">
        <Segments
          label="Show"
          options={{ "": "All", ...Object.fromEntries(categories) }}
          value={only}
          onChange={(show) => setParams({ show, item: undefined })}
        />
      </Toolbar>
      <Notices notices={notices} />
      <Loaded query={queue}>
        {(data) => (
          <Queue
            key={only}
            items={queueOf(data, lines, only)}
            isBehind={queue.isBehind === true}
            isChecking={checked.isLoading}
          />
        )}
      </Loaded>
    </>
  );
}

function Queue({ items, isBehind, isChecking }: { items: Item[]; isBehind: boolean; isChecking: boolean }): VNode {
  // Once an item is settled, the one that takes its place in the list is next.
  const place = useRef(0);
  const named = items.findIndex(({ key }) => key === route.value.params.item);
  place.current = named >= 0 ? named : Math.max(Math.min(place.current, items.length - 1), 0);
  // A link may name a line of an instruction file, and those arrive last.
  const isAwaited = isChecking && route.value.params.item?.startsWith(LINE_KEY);
  const current = isAwaited ? undefined : items[place.current];
  useLayoutEffect(() => {
    if (!isAwaited) setParams({ item: current?.key });
  }, [current?.key, isAwaited]);
  if (!current && isChecking) return <div class="loading" role="progressbar" aria-label="Checking instruction files" />;
  if (!current) {
    return (
      <Empty icon={CircleCheck} title="Nothing to review">
        A note comes here when the code that it cites changes, or when another note seems to repeat or replace it. Name
        files and symbols in your notes, and they are checked for you.
      </Empty>
    );
  }
  return (
    <div class="split">
      <ul class="list scroll" aria-label="Queue">
        {items.map(({ key, note, pair, finding, proposal, instruction }) => (
          <li key={key}>
            <Row isCurrent={key === current.key} onClick={() => setParams({ item: key })}>
              {note && (
                <>
                  <Summary entry={note} />
                  <span class="muted one-line">{note.reason}</span>
                </>
              )}
              {instruction && (
                <>
                  <InstructionSummary instruction={instruction} />
                  <span class="muted one-line">{instruction.reason}</span>
                </>
              )}
              {finding && (
                <>
                  <Summary entry={finding.note} />
                  <span class="muted one-line">Doubted: {finding.problem}</span>
                </>
              )}
              {proposal && (
                <>
                  <span class="headline">
                    <KindMark kind={proposal.kind} />
                    <Badge tone="unchecked" label="proposed" />
                  </span>
                  <Excerpt text={proposal.text} />
                </>
              )}
              {pair && (
                <>
                  <span class="headline">
                    <KindMark kind={pair.older.kind} />
                    <Badge tone="conflict" label={CONFLICT_LABELS[pair.kind]} />
                    <span class="fill" />
                    <Age time={pair.older.created_at} />
                  </span>
                  <Excerpt text={pair.older.text} />
                  <span class="muted one-line">Newer: {pair.newer.text.slice(0, 200)}</span>
                </>
              )}
            </Row>
          </li>
        ))}
      </ul>
      <div class="scroll" key={current.key}>
        <PressGuard wasAutoSelected={named < 0 && route.value.params.item !== undefined} isBehind={isBehind}>
          {current.note && <FailedNote note={current.note} />}
          {current.pair && <Conflict pair={current.pair} />}
          {current.instruction && <Instruction finding={current.instruction} />}
          {current.finding && <Finding finding={current.finding} />}
          {current.proposal && <Proposal proposal={current.proposal} />}
        </PressGuard>
      </div>
    </div>
  );
}
