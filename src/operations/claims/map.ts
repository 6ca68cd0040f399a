import { z } from "zod";
import { oneLine } from "../../base/text.ts";
import { renderMap } from "../../knowledge/claims/map-text.ts";
import { defineOperation, ONLY_READS } from "../operation.ts";
import { checkContext, recalled, viewOf } from "../view.ts";

export const map = defineOperation({
  name: "map",
  description: "Load the map of an area as FRESH, STALE or SCOUT REQUIRED. `remember --area` writes one.",
  examples: ["map src/billing", "map auth --json"],
  access: "read",
  positionals: ["area"],
  input: z.object({ area: z.string().min(1).describe("A folder, or the name that the map was saved under.") }),
  tool: {
    set: "maintenance",
    annotations: ONLY_READS,
    description: "Load the map of an area, with the files changed since.",
    fields: { area: "" },
  },
  async run({ area }, context) {
    const { loadMap, mappedAreas } = await import("../../knowledge/claims/maps.ts");
    const checking = checkContext(context);
    const { entry, ...loaded } = await loadMap(area, checking);
    const view = entry && viewOf(entry, context);
    const others =
      loaded.status === "SCOUT REQUIRED" ? mappedAreas(checking).filter((each) => each !== loaded.area) : [];
    return { ...loaded, id: view?.id, text: view?.text, others };
  },
  served: ({ id, status }) => ({ ids: [id], map: id ? (status === "FRESH" ? "fresh" : "stale") : "missing" }),
  render({ text, others, ...loaded }, style) {
    const lines = [renderMap({ ...loaded, entry: text === undefined ? undefined : { text } })];
    if (others.length > 0) lines.push(`Areas with a map: ${oneLine(others.join(", "))}`);
    return recalled(lines.join("\n"), style);
  },
});
