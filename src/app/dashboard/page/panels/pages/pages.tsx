import { FileText, PenLine, Pin, Square } from "lucide-preact";
import type { VNode } from "preact";
import { count } from "../../../../../base/text.ts";
import { describeEstimate } from "../../../../../operations/assist/estimate.ts";
import { act, showFailure } from "../../core/act.ts";
import { call, type ResultOf } from "../../core/api.ts";
import { useRun } from "../../core/polling.ts";
import { route, setParams } from "../../core/route.ts";
import { useMayWrite, useStatus } from "../../core/status.ts";
import { useQuery } from "../../core/use-query.ts";
import { EntryDetail } from "../../entry/detail.tsx";
import { Badge } from "../../entry/summary.tsx";
import { Button } from "../../ui/button.tsx";
import { Empty } from "../../ui/empty.tsx";
import { Row, Toolbar } from "../../ui/layout.tsx";
import { Loaded, Notices } from "../../ui/loaded.tsx";
import { Prose } from "../../ui/prose.tsx";

type Listed = ResultOf<"pages">;

/** The toast names the project, as the user may have moved to another by then. */
function update(project?: string | null): Promise<unknown> {
  return act("pagesUpdate", { yes: true }, ({ written, left, failed, stopped }) => ({
    message: `Wrote ${count(written.length, "page")}${project ? ` in ${project}` : ""}${left > 0 ? `, with ${left} still to write` : ""}.`,
    isError: failed.length > 0 || stopped !== undefined,
  }));
}

function stop(): Promise<unknown> {
  return call("pagesStop", {}).catch(showFailure);
}

export function Pages(): VNode {
  const listed = useQuery("pages", {});
  const { queue = [], gone = [], estimate } = listed.data ?? {};
  const { progress: writing, problems } = useRun("pagesUpdate") ?? {};
  const project = useStatus()?.project;
  const cost = estimate && queue.length > 0 && `${count(queue.length, "page")} to write. ${describeEstimate(estimate)}`;
  const remark = writing ?? cost;
  return (
    <>
      <Toolbar title="Pages">
        <span class="fill" />
        {writing && <Button icon={Square} label="Stop" onClick={stop} />}
        {useMayWrite() && (
          <Button
            look="primary"
            icon={PenLine}
            label="Update the pages"
            disabled={!estimate?.route || queue.length + gone.length === 0 || writing !== undefined}
            onClick={() => update(project)}
          />
        )}
      </Toolbar>
      {problems && (
        <p class="banner bad text" role="alert">
          <Prose text={["The last update did not finish.", ...problems].join("\n")} />
        </p>
      )}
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
