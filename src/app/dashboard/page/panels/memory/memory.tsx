import { Code, MessagesSquare, NotebookText, Plus, SearchX } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { hrefOf, route, setParams } from "../../core/route.ts";
import { useMayWrite } from "../../core/status.ts";
import { EntryDetail } from "../../entry/detail.tsx";
import { openEditor } from "../../entry/draft.ts";
import { Button } from "../../ui/button.tsx";
import { Empty } from "../../ui/empty.tsx";
import { SearchBox } from "../../ui/fields.tsx";
import { Toolbar } from "../../ui/layout.tsx";
import { Loaded, Notices } from "../../ui/loaded.tsx";
import { EntryList } from "./entry-list.tsx";
import { Filters, setFilter } from "./filters.tsx";
import { offsetOf, PAGE_SIZE, useEntries } from "./use-entries.ts";

export function Memory(): VNode {
  const { params } = route.value;
  const found = useEntries(params);
  const first = found.isLoading ? undefined : found.data?.entries[0]?.id;
  // Put the first entry's id in the URL, so that the selection stays when an agent saves a newer note.
  useLayoutEffect(() => {
    if (!params.id && first) setParams({ id: first });
  }, [params.id, first]);
  const total = found.data?.total;
  const isPastEnd = total !== undefined && offsetOf(params) > 0 && offsetOf(params) >= total;
  useLayoutEffect(() => {
    if (!isPastEnd || found.isLoading) return;
    const lastPage = Math.max(Math.ceil(total / PAGE_SIZE) - 1, 0);
    setParams({ offset: String(lastPage * PAGE_SIZE || ""), id: undefined });
  }, [isPastEnd, found.isLoading]);
  return (
    <>
      <Toolbar title="Memory">
        <SearchBox label="Search by meaning or keyword" value={params.q ?? ""} onChange={(q) => setFilter({ q })} />
        {useMayWrite() && <Button icon={Plus} label="New note" shortcut="n" onClick={() => openEditor()} />}
      </Toolbar>
      <Filters />
      <Notices notices={found.notices} />
      <div class="split">
        <div class="list">
          <Loaded query={found}>
            {(data) =>
              data.entries.length > 0 ? (
                <EntryList {...data} current={params.id} />
              ) : (
                !isPastEnd && !found.isLoading && <Nothing />
              )
            }
          </Loaded>
        </div>
        {(params.id || first || found.isLoading) && (
          <div class="scroll" key={params.id}>
            {params.id && <EntryDetail id={params.id} />}
          </div>
        )}
      </div>
    </>
  );
}

function Nothing(): VNode {
  const { in: group, project: _project, id: _id, ...filters } = route.value.params;
  if (Object.keys(filters).length > 0) {
    return (
      <Empty icon={SearchX} title="Nothing fits">
        Try other words or another group, or <a href={hrefOf("memory", { in: group })}>clear the filters</a>.
      </Empty>
    );
  }
  if (group === "code") {
    return (
      <Empty icon={Code} title="No code is indexed">
        Start indexing under <a href={hrefOf("usage")}>Usage</a>, or run <code>moorline index</code>.
      </Empty>
    );
  }
  return group === "sessions" ? (
    <Empty icon={MessagesSquare} title="No messages yet">
      Run <code>moorline setup</code>, and conversations are recorded from then on.
    </Empty>
  ) : (
    <Empty icon={NotebookText} title="No notes yet">
      Tell your agent to remember a decision, or run <code>moorline remember "We use pnpm"</code>. Other projects are in
      the menu at the top left.
    </Empty>
  );
}
