import { Waypoints, X } from "lucide-preact";
import type { VNode } from "preact";
import { count } from "../../../../../base/text.ts";
import type { ResultOf } from "../../core/api.ts";
import { whole } from "../../core/format.ts";
import { oneOf, route, setParams } from "../../core/route.ts";
import { useQuery } from "../../core/use-query.ts";
import { LINK_LABELS } from "../../entry/labels.ts";
import { Button } from "../../ui/button.tsx";
import { Empty } from "../../ui/empty.tsx";
import { Select } from "../../ui/fields.tsx";
import { Loaded } from "../../ui/loaded.tsx";
import { Canvas } from "./canvas.tsx";
import type { Scene } from "./drawing.ts";
import { Chosen, Health, Path } from "./side.tsx";

const ORIGIN_LABELS = { manual: "Made by hand", automatic: "Guessed" };
const SIZES = { overview: 200, neighbourhood: 40 };

export function LinksView(): VNode {
  const { id, around, from, to, by, ...params } = route.value.params;
  const relation = oneOf(LINK_LABELS, params.relation);
  const origin = oneOf(ORIGIN_LABELS, params.origin);
  const weight = Math.min(Math.max(Number(params.weight) || 0, 0), 1);
  const filter = { type: relation && [relation], origin, min_weight: weight };
  const limit = around ? SIZES.neighbourhood : SIZES.overview;
  const graph = useQuery("graphShow", { around, ...filter, limit });
  const path = useQuery("graphPath", from && to ? { from, to, ...filter, strongest: by === "strength" } : null);
  const scene = graph.data && sceneOf(graph.data, path.data);
  return (
    <>
      <div class="filters">
        <Select
          label="Relation"
          options={{ "": "Any relation", ...LINK_LABELS }}
          value={relation}
          onChange={(relation) => setParams({ relation })}
        />
        <Select
          label="Origin"
          options={{ "": "Any origin", ...ORIGIN_LABELS }}
          value={origin}
          onChange={(origin) => setParams({ origin })}
        />
        <label class="cluster muted">
          Least weight
          <input
            type="range"
            min={0}
            max={1}
            step={0.05}
            value={weight}
            onInput={({ currentTarget }) => setParams({ weight: currentTarget.value })}
          />
          <span class="number">{weight.toFixed(2)}</span>
        </label>
        {around && (
          <Button
            icon={X}
            label="Leave this neighbourhood"
            shortcut="w"
            onClick={() => setParams({ around: undefined })}
          />
        )}
      </div>
      <div class="split graph">
        <div class="list">
          <Loaded query={graph}>
            {({ notes, entries, links, truncated }) =>
              scene?.dots.length ? (
                <Canvas
                  scene={scene}
                  emphasis={{ chosen: id, path: path.data?.entries.map((entry) => entry.id) }}
                  caption={`${truncated ? `${entries.length} of ${whole(notes)} notes` : count(entries.length, "note")}, ${count(links.length, "link")}`}
                />
              ) : (
                <Empty icon={Waypoints} title={notes > 0 ? "No link fits" : "No notes to draw"}>
                  {notes > 0
                    ? "Loosen the filters, or"
                    : "Save a few notes, and those that belong together are linked for you. Or"}{" "}
                  join two with <code>moorline link</code>.
                </Empty>
              )
            }
          </Loaded>
        </div>
        <aside class="scroll side">
          {from && to ? <Path path={path} /> : id ? <Chosen key={id} id={id} scene={scene} /> : <Health />}
        </aside>
      </div>
    </>
  );
}

/** Adds the path's notes and links to the graph, whose size limit may have left them out. */
function sceneOf(graph: ResultOf<"graphShow">, path?: ResultOf<"graphPath">): Scene {
  const steps = (path?.entries ?? []).map(({ id, kind, state, importance, text }) => ({
    id,
    kind,
    state,
    importance,
    label: text.slice(0, 160),
  }));
  const links = [...graph.links, ...(path?.links ?? [])];
  return {
    dots: [...graph.entries, ...steps.filter((step) => !graph.entries.some(({ id }) => id === step.id))],
    links: [...new Map(links.map((link) => [`${link.from} ${link.type} ${link.to}`, link])).values()],
  };
}
