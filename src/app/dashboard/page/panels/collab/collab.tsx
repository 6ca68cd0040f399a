import { Handshake } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { route, setParams } from "../../core/route.ts";
import { useQuery } from "../../core/use-query.ts";
import { Age, Excerpt } from "../../entry/summary.tsx";
import { Button } from "../../ui/button.tsx";
import { Empty } from "../../ui/empty.tsx";
import { Row, Toolbar } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/loaded.tsx";
import { CollaborationDetail, StatusBadge } from "./collaboration.tsx";

const PAGE_SIZE = 30;

export function Collab(): VNode {
  const { id: current } = route.value.params;
  const [limit, setLimit] = useState(PAGE_SIZE);
  const listed = useQuery("collabStatus", { limit });
  const first = listed.data?.collaborations[0]?.id;
  useLayoutEffect(() => {
    if (!current && first) setParams({ id: first });
  }, [current, first]);
  return (
    <>
      <Toolbar title="Collaborations" />
      <Loaded query={listed}>
        {({ collaborations, more }) => (
          <div class="split">
            <div class="list scroll">
              {collaborations.map((each) => (
                <Row key={each.id} isCurrent={each.id === current} onClick={() => setParams({ id: each.id })}>
                  <span class="headline">
                    <StatusBadge of={each} />
                    <span class="muted fill">{each.branch}</span>
                    <Age time={each.updated_at} />
                  </span>
                  <Excerpt text={each.task} />
                </Row>
              ))}
              {more > 0 && <Button look="quiet" label="Show earlier ones" onClick={() => setLimit(2 * limit)} />}
              {!first && (
                <Empty icon={Handshake} title="No collaborations yet">
                  After <code>moorline setup --collab</code>, ask one agent to have another review its branch.
                </Empty>
              )}
            </div>
            {current && (
              <div class="scroll" key={current}>
                <CollaborationDetail id={current} />
              </div>
            )}
          </div>
        )}
      </Loaded>
    </>
  );
}
