import { z } from "zod";
import { flag } from "../inputs.ts";
import { defineOperation, ONLY_READS } from "../operation.ts";
import { optionalText } from "./caller.ts";
import { engine } from "./load-engine.ts";
import { renderStatus } from "./wording.ts";

export const collabStatus = defineOperation({
  name: "collab status",
  description: "List the collaborations, or show one with its messages and what is expected next.",
  examples: ["collab status", "collab status 3fa9c2", "collab status 3fa9c2 --message 3"],
  access: "reveal",
  positionals: ["id"],
  input: z.object({
    id: optionalText("Show this collaboration."),
    message: z.int().min(1).optional().describe("Show only the message with this number, whole."),
    full: flag("Show every message whole."),
    limit: z.int().min(1).default(10).describe("How many to list. Open ones are always listed."),
    all_projects: flag("Every project, not just this one."),
  }),
  tool: {
    set: "collab",
    annotations: ONLY_READS,
    description: "List collaborations, show one, or read one of its messages whole.",
    fields: { id: "", message: "number" },
  },
  run: async (input, context) => (await engine()).status({ ...input, limit: input.limit ?? 10 }, context),
  render: renderStatus,
});
