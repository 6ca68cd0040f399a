import { z } from "zod";
import { ORIGINS } from "../../knowledge/graph/edges.ts";
import { LINK_TYPES } from "../../knowledge/graph/links.ts";

/** The inputs that choose which links are drawn or followed. */
export const LINK_FILTER_INPUT = {
  type: z.array(z.enum(LINK_TYPES)).optional().describe("Only links of this type. Repeat the flag for more."),
  origin: z.enum(ORIGINS).optional().describe("Only links that someone made, or only those that were guessed."),
  min_weight: z.number().min(0).max(1).default(0).describe("Only links that weigh at least this."),
};
