import { z } from "zod";
import { oneLine } from "../../base/text.ts";
import type { Report } from "../../knowledge/sessions/metrics/report-types.ts";
import { flag } from "../inputs.ts";
import { defineOperation } from "../operation.ts";
import { renderReport } from "./wording.ts";

export const REPORT_INPUT = z.object({
  task: z.string().trim().min(1).optional().describe("Only this task."),
  since: z.string().optional().describe("Only since this date, or within an age such as 7d."),
  all_projects: flag("Every project, not just this one."),
});

export const report = defineOperation({
  name: "report",
  description: "Show the tokens and cost of each task, and what Moorline itself put into context.",
  examples: ["report", "report --since 7d --all-projects", "report --task refunds --json"],
  access: "read",
  input: REPORT_INPUT,
  run: async (input, context): Promise<Report> => (await import("./gather.ts")).gatherReport(input, context),
  render: renderReport,
  notices: ({ recording, prices: { unpriced_models } }) => [
    ...(recording ? [] : ["New work is not being counted: that takes `metrics` on, and `mode` trusted."]),
    ...(unpriced_models.length > 0
      ? [`No full price for ${oneLine(unpriced_models.join(", "))}. Add one in prices.toml, beside config.toml.`]
      : []),
  ],
});
