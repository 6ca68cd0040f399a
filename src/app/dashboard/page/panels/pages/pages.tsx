import { FileText, PenLine, Pin } from "lucide-preact";
import type { VNode } from "preact";
import { count } from "../../../../../base/text.ts";
import { describeEstimate } from "../../../../../operations/assist/estimate.ts";
import { act } from "../../core/act.ts";
import type { ResultOf } from "../../core/api.ts";
import { progress } from "../../core/polling.ts";
import { route, setParams } from "../../core/route.ts";
import { useMayWrite } from "../../core/status.ts";
import { useQuery } from "../../core/use-query.ts";
import { EntryDetail } from "../../entry/detail.tsx";
import { Badge } from "../../entry/summary.tsx";
import { Button } from "../../ui/button.tsx";
import { Empty } from "../../ui/empty.tsx";
import { Row, Toolbar } from "../../ui/layout.tsx";
import { Loaded, Notices } from "../../ui/loaded.tsx";

type Listed = ResultOf<"pages">;

function update(): Promise<unknown> {
  return act("pagesUpdate", { yes: true }, ({ written, left }) => ({
    message: `Wrote ${count(written.length, "page")}${left > 0 ? `, and ${left} are still to write` : ""}.`,
    isError: left > 0,
  }));
}

export function Pages(): VNode {
  const listed = useQuery("pages", {});
  const { queue = [], gone = [], estimate } = listed.data ?? {};
  const writing = progress.value.pagesUpdate;
  const cost = estimate && queue.length > 0 && `${count(queue.length, "page")} to write. ${describeEstimate(estimate)}`;
  const remark = writing ?? cost;
  return (
    <>
      <Toolbar title="Pages">
        <span class="fill" />
        {useMayWrite() && (
          <Button
            look="primary"
            icon={PenLine}
            label="Update the pages"
            disabled={!estimate?.route || queue.length + gone.length === 0 || writing !== undefined}
            onClick={update}
          />
        )}
      </Toolbar>
      <Notices notices={remark ? [remark] : []} />
      <Loaded query={listed}>{(data) => <PageList {...data} />}</Loaded>
    </>
  );
}

function PageList({ pages, queue }: Listed): VNode {
  const current = pages.find(({ id }) => id === route.value.params.id) ?? pages[0];
  if (!current) {
    return (
      <Empty icon={FileText} title="No pages yet">
        A language model can write a page on each source file and folder: its interface, its invariants and how it
        fails. What a page cites is checked like any note's claims.
      </Empty>
    );
  }
  const queued = new Set(queue.map(({ path }) => path));
  return (
    <div class="split">
      <ul class="list scroll" aria-label="Pages">
        {pages.map(({ id, path, status, pinned }) => (
          <li key={id}>
            <Row isCurrent={id === current.id} onClick={() => setParams({ id })}>
              <span class="headline">
                <span class="fill one-line">{path === "." ? "The whole project" : path}</span>
                {pinned && <Pin size={12} aria-label="Pinned" />}
                {queued.has(path) && <span class="muted">queued</span>}
                <Badge tone={status} />
              </span>
            </Row>
          </li>
        ))}
      </ul>
      <div class="scroll" key={current.id}>
        <EntryDetail id={current.id} />
      </div>
    </div>
  );
}
