import { EyeOff } from "lucide-preact";
import type { VNode } from "preact";
import { useStatus } from "../../core/status.ts";
import { useQuery } from "../../core/use-query.ts";
import { Empty } from "../../ui/empty.tsx";
import { Toolbar } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/loaded.tsx";
import { Brief } from "./brief.tsx";
import { Fixes, Rules } from "./learnt.tsx";
import { OpenWorkList } from "./open-work.tsx";
import { Outdated } from "./outdated.tsx";

export function Overview(): VNode {
  const status = useStatus();
  return (
    <>
      <Toolbar title="Overview">
        <span class="muted fill">What agents know of {status?.project ?? "this folder"}</span>
      </Toolbar>
      {status?.mode === "restricted" ? (
        <Empty icon={EyeOff} title="Withheld in restricted mode">
          This page is all stored text. Memory and Usage show what there is without it.
        </Empty>
      ) : (
        <Present />
      )}
    </>
  );
}

function Present(): VNode {
  const query = useQuery("overview", {});
  return (
    <div class="scroll">
      <div class="overview">
        <div>
          <Brief />
          <Outdated />
        </div>
        <div>
          <Loaded query={query}>
            {({ open, rules, fixes }) => (
              <>
                <OpenWorkList work={open} />
                <Rules rules={rules} />
                <Fixes fixes={fixes} />
              </>
            )}
          </Loaded>
        </div>
      </div>
    </div>
  );
}
