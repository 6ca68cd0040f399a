import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Day } from "../../../../../knowledge/sessions/metrics/report-types.ts";
import { oneOf, route, setParams } from "../../core/route.ts";
import { theme } from "../../core/theme.ts";
import { Segments } from "../../ui/fields.tsx";
import { Section } from "../../ui/layout.tsx";
import { type Layer, plotDays } from "./plot.ts";

const MEASURES = { tokens: "Tokens", cost: "Cost", ours: "Added by Moorline" };
const LAYERS: Record<keyof typeof MEASURES, Layer[]> = {
  tokens: [
    { field: "cache_read", label: "Cache reads", colour: "kind-decision" },
    { field: "cache_write", label: "Cache writes", colour: "kind-note" },
    { field: "input", label: "Input", colour: "kind-preference" },
    { field: "output", label: "Output", colour: "kind-gotcha" },
  ],
  cost: [{ field: "cost", label: "Cost", colour: "kind-decision" }],
  ours: [{ field: "estimated_tokens", label: "Tokens, estimated", colour: "kind-decision" }],
};

export function Daily({ days }: { days: Day[] }): VNode {
  const measure = oneOf(MEASURES, route.value.params.measure) ?? "tokens";
  const element = useRef<HTMLDivElement>(null);
  useEffect(
    () => (element.current ? plotDays(element.current, days, LAYERS[measure]) : undefined),
    [JSON.stringify(days), measure, theme.value],
  );
  return (
    <Section
      title="By day"
      aside={
        <Segments label="Measure" options={MEASURES} value={measure} onChange={(measure) => setParams({ measure })} />
      }
    >
      <div ref={element} class="plot" />
    </Section>
  );
}
