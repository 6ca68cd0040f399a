import { ChartScatter } from "lucide-preact";
import type { VNode } from "preact";
import { count } from "../../../../../base/text.ts";
import type { ResultOf } from "../../core/api.ts";
import { whole } from "../../core/format.ts";
import { oneOf, route, setParams } from "../../core/route.ts";
import { useStatus } from "../../core/status.ts";
import { useQuery } from "../../core/use-query.ts";
import { GROUP_LABELS } from "../../entry/labels.ts";
import { Excerpt, KindMark } from "../../entry/summary.tsx";
import { Empty } from "../../ui/empty.tsx";
import { Segments, Select } from "../../ui/fields.tsx";
import { Row, Section } from "../../ui/layout.tsx";
import { Loaded, Notices } from "../../ui/loaded.tsx";
import { Canvas } from "./canvas.tsx";
import { Chosen } from "./side.tsx";

const SIZES = { 500: "Up to 500 points", 1000: "Up to 1,000 points", 2000: "Up to 2,000 points" };
const NEARBY = 8;

export function MeaningView(): VNode {
  const { id, ...params } = route.value.params;
  const group = oneOf(GROUP_LABELS, params.in);
  const size = params.size && params.size in SIZES ? params.size : "500";
  // Not live: one more entry changes the sample, and with it the whole picture.
  const projection = useQuery("graphProjection", { in: group && [group], limit: Number(size) }, { live: false });
  const hasModel = useStatus()?.model.installed;
  return (
    <>
      <div class="filters">
        <Segments
          label="Group"
          options={{ "": "All", ...GROUP_LABELS }}
          value={group}
          onChange={(value) => setParams({ in: value })}
        />
        <Select label="Sample" options={SIZES} value={size} onChange={(size) => setParams({ size })} />
      </div>
      <Notices notices={projection.notices} />
      <div class="split graph">
        <div class="list">
          <Loaded query={projection}>
            {({ points, total }) =>
              points.length > 0 ? (
                <Canvas
                  scene={{ dots: points, links: [] }}
                  emphasis={{ chosen: id }}
                  caption={
                    points.length < total
                      ? `${whole(points.length)} of ${whole(total)} entries`
                      : count(total, "entry", "entries")
                  }
                />
              ) : (
                <Empty icon={ChartScatter} title="Nothing is embedded here">
                  {hasModel ? (
                    "Save notes or index the code, then come back."
                  ) : (
                    <>
                      This view needs the model, which <code>moorline setup</code> installs.
                    </>
                  )}
                </Empty>
              )
            }
          </Loaded>
        </div>
        <aside class="scroll side">
          {id ? (
            <>
              <Chosen key={id} id={id} />
              <Nearby id={id} points={projection.data?.points ?? []} />
            </>
          ) : (
            <Section title="About this view">
              <p>
                Each dot is an entry's embedding, laid out in two dimensions with UMAP. Dots that lie close together are
                alike in meaning.
              </p>
              <p class="muted">
                The axes mean nothing, and neither do long distances. Choose a dot to read it and those around it.
              </p>
            </Section>
          )}
        </aside>
      </div>
    </>
  );
}

function Nearby({ id, points }: { id: string; points: ResultOf<"graphProjection">["points"] }): VNode | null {
  const centre = points.find((point) => point.id === id);
  if (!centre) return null;
  const distance = ({ x, y }: typeof centre): number => Math.hypot(x - centre.x, y - centre.y);
  const nearest = points.filter((point) => point !== centre).sort((a, b) => distance(a) - distance(b));
  return (
    <Section title="Nearby">
      {nearest.slice(0, NEARBY).map((point) => (
        <Row key={point.id} onClick={() => setParams({ id: point.id })}>
          <KindMark kind={point.kind} />
          <Excerpt text={point.label} />
        </Row>
      ))}
    </Section>
  );
}
