import { ChevronLeft } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { showList, showsDetail } from "./core/pane.ts";
import { isConnected } from "./core/polling.ts";
import { project, route } from "./core/route.ts";
import { StatusContext } from "./core/status.ts";
import { useQuery } from "./core/use-query.ts";
import { draft } from "./entry/draft.ts";
import { Editor } from "./entry/editor.tsx";
import { PANELS } from "./panels/index.ts";
import { Sidebar } from "./sidebar.tsx";
import { Button } from "./ui/button.tsx";
import { Loaded } from "./ui/loaded.tsx";
import { Toasts } from "./ui/toasts.tsx";

export function App(): VNode {
  const status = useQuery("status", {});
  const panel = PANELS.find(({ name }) => name === route.value.panel) ?? PANELS[0];
  useEffect(() => {
    document.title = `${panel.title} · Moorline`;
  }, [panel]);
  return (
    <StatusContext.Provider value={status.data}>
      <Sidebar current={panel.name} />
      <main aria-label={panel.title} data-pane={showsDetail.value ? "detail" : "list"}>
        <p class="to-list">
          <Button look="quiet" icon={ChevronLeft} label="Back to the list" onClick={showList} />
        </p>
        {!isConnected.value && (
          <p class="banner bad" role="alert">
            The dashboard has stopped. Run <code>moorline view</code> again, and open the address that it prints.
          </p>
        )}
        <Loaded query={status}>{() => !status.isLoading && <panel.View key={project.value} />}</Loaded>
      </main>
      {draft.value && <Editor draft={draft.value} />}
      <Toasts />
    </StatusContext.Provider>
  );
}
