import uPlot from "uplot";
import type { Day } from "../../../../../knowledge/sessions/metrics/report-types.ts";
import { compact, costOf, dollars, shortDayOf } from "../../core/format.ts";
import { token } from "../../core/theme.ts";

export interface Layer {
  field: Exclude<keyof Day, "day" | "unpriced">;
  label: string;
  /** The name of a variable in the style sheet. */
  colour: string;
}

const HEIGHT = 220;
/** The fewest days that the x axis spans, so that one or two days do not fill the whole width. */
const LEAST_DAYS = 14;

/** Draws a bar for each day, stacked from the first layer up. Returns a function that removes the plot. */
export function plotDays(element: HTMLElement, days: Day[], layers: Layer[]): () => void {
  const isMoney = layers[0]?.field === "cost";
  const dateAt = (index: number): string => (days[index] ? shortDayOf(`${days[index].day}T12:00`) : "");
  const stackTo = (top: number): number[] =>
    days.map((day) => layers.slice(0, top + 1).reduce((sum, { field }) => sum + (day[field] ?? 0), 0));
  // The tallest stack is drawn first, and each lower one over it.
  const stacks = layers.map((layer, index) => ({ ...layer, heights: stackTo(index) })).reverse();
  const axis = { stroke: token("muted"), font: `11px ${token("font")}`, ticks: { show: false } };
  const options: uPlot.Options = {
    width: element.clientWidth,
    height: HEIGHT,
    cursor: { y: false, points: { show: false }, drag: { x: false } },
    legend: { markers: { width: 0 } },
    scales: {
      x: { time: false, range: [days.length - Math.max(days.length, LEAST_DAYS) - 0.5, days.length - 0.5] },
      y: { range: (_plot, _least, most) => [0, most * 1.05 || 1] },
    },
    axes: [
      {
        ...axis,
        size: 26,
        space: 70,
        incrs: [1, 2, 7, 14, 28, 56, 112],
        grid: { show: false },
        values: (_plot, ticks) => ticks.map(dateAt),
      },
      {
        ...axis,
        size: 54,
        space: 40,
        grid: { stroke: token("line"), width: 1 },
        values: (_plot, ticks) => ticks.map((tick) => (isMoney ? dollars(tick) : compact(tick))),
      },
    ],
    series: [
      { label: "Day", value: (_plot, index) => dateAt(index) || "all" },
      ...stacks.map(
        ({ field, label, colour }): uPlot.Series => ({
          label,
          width: 0,
          fill: token(colour),
          points: { show: false },
          paths: uPlot.paths.bars?.({ size: [0.7, 40] }),
          value(_plot, _height, _series, index) {
            const meant = index === null ? days : days.slice(index, index + 1);
            const sum = meant.reduce((sum, day) => sum + (day[field] ?? 0), 0);
            if (!isMoney) return compact(sum);
            const unpriced_tokens = meant.reduce((sum, day) => sum + day.unpriced_tokens, 0);
            return costOf({ cost: sum === 0 && unpriced_tokens > 0 ? null : sum, unpriced_tokens });
          },
        }),
      ),
    ],
  };
  const plot = new uPlot(options, [days.map((_, index) => index), ...stacks.map(({ heights }) => heights)], element);
  const resizing = new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height: HEIGHT }));
  resizing.observe(element);
  return () => {
    resizing.disconnect();
    plot.destroy();
  };
}
