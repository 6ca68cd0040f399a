import { ChartColumn, X } from "lucide-preact";
import type { VNode } from "preact";
import { route, setParams } from "../../core/route.ts";
import { useQuery } from "../../core/use-query.ts";
import { Button } from "../../ui/button.tsx";
import { Empty } from "../../ui/empty.tsx";
import { Segments } from "../../ui/fields.tsx";
import { Toolbar } from "../../ui/layout.tsx";
import { Loaded, Notices } from "../../ui/loaded.tsx";
import { Daily } from "./daily.tsx";
import { Footprint } from "./footprint.tsx";
import { Jobs } from "./jobs.tsx";
import { LeftOut, Models, Tasks, Totals } from "./spending.tsx";

const PERIODS = { "7d": "7 days", "30d": "30 days", "90d": "90 days", "": "All time" };

export function Usage(): VNode {
  const { since, task, all } = route.value.params;
  const query = useQuery("report", { since, task, all_projects: Boolean(all) });
  const report = query.data;
  return (
    <>
      <Toolbar title="Usage">
        <Segments label="Period" options={PERIODS} value={since} onChange={(since) => setParams({ since })} />
        <Button label="All projects" pressed={Boolean(all)} onClick={() => setParams({ all: all ? "" : "1" })} />
        {task && <Button icon={X} label={`Task: ${task}`} onClick={() => setParams({ task: undefined })} />}
      </Toolbar>
      <Notices notices={query.notices} />
      <div class="scroll">
        <div class="usage">
          {report && <Totals report={report} />}
          {report && <LeftOut report={report} />}
          <div class="opening">
            <Loaded query={query}>
              {({ daily }) =>
                daily.length > 0 ? (
                  <Daily days={daily} />
                ) : (
                  <Empty icon={ChartColumn} title="No usage to show">
                    Tokens are counted from your agents' transcripts, on this machine only. Run{" "}
                    <code>moorline setup</code>, or choose a longer period.
                  </Empty>
                )
              }
            </Loaded>
            <Jobs />
          </div>
          {report && report.daily.length > 0 && (
            <>
              <Tasks report={report} />
              <Models report={report} />
              <Footprint report={report} />
            </>
          )}
        </div>
      </div>
    </>
  );
}
