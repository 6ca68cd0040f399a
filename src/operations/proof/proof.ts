import { z } from "zod";
import { describeProof, proofLine } from "../claims/proof-view.ts";
import { defineOperation } from "../operation.ts";

const RUN_ID = z.string().optional().describe("A run's id, or the start of it. The default is the latest.");

const work = (): Promise<typeof import("./runs.ts")> => import("./runs.ts");

export const proof = defineOperation({
  name: "proof",
  description: "Check an app that runs on this machine against its contract, and keep the evidence.",
  examples: ["proof http://localhost:3000", "proof 3000 --contract smoke.toml --html proof.html"],
  access: "write",
  positionals: ["url"],
  input: z.object({
    url: z.string().describe("The app's loopback origin, or just its port. Nothing else is reached."),
    contract: z.string().optional().describe("The contract's file. The default is .moorline/proof.toml."),
    html: z.string().optional().describe("Also write the report to this file."),
  }),
  async run({ url, contract, html }, context) {
    const { reportPath, runProof, saveReport, showRun } = await work();
    const path = html && reportPath(html, context);
    const view = await showRun(await runProof(url, contract, context), context);
    return path ? saveReport(view, path) : view;
  },
  render: describeProof,
  failed: ({ outcome }) => outcome !== "passed",
});

export const proofList = defineOperation({
  name: "proof list",
  description: "List the project's proofs, newest first, and whether each is still fresh.",
  examples: ["proof list"],
  access: "reveal",
  input: z.object({ limit: z.int().min(1).max(200).default(20).describe("How many to list.") }),
  run: async ({ limit }, context) => ({ runs: await (await work()).listRuns(limit, context) }),
  render: ({ runs }, style) => runs.map((run) => proofLine(run, style)).join("\n") || "This project has no proof yet.",
});

export const proofShow = defineOperation({
  name: "proof show",
  description: "Show every check of a proof.",
  examples: ["proof show", "proof show 3fa9c2 --json"],
  access: "reveal",
  positionals: ["id"],
  input: z.object({ id: RUN_ID }),
  run: async ({ id }, context) => (await work()).showRun(id, context),
  render: describeProof,
});

export const proofReport = defineOperation({
  name: "proof report",
  description: "Print a proof as one self-contained HTML page.",
  examples: ["proof report > /tmp/proof.html"],
  access: "reveal",
  positionals: ["id"],
  input: z.object({ id: RUN_ID }),
  async run({ id }, context) {
    const { reportOf, showRun } = await work();
    return { html: reportOf(await showRun(id, context)) };
  },
  render: ({ html }) => html,
});
