import { z } from "zod";
import type { Findings } from "../../knowledge/claims/instructions/finding.ts";
import { historyNotices, renderFindings } from "../../operations/claims/docs-wording.ts";
import { defineOperation } from "../../operations/operation.ts";

/** `check --docs` for the page, which may not name files to read. */
export const instructions = defineOperation({
  name: "instructions",
  description: "Check the agents' instruction files against the code.",
  examples: [],
  access: "read",
  input: z.object({}),
  async run(_input, { workspace, settings }): Promise<Findings | null> {
    const checkout = workspace.checkout();
    const { checkDocs } = await import("../../operations/claims/check-docs.ts");
    return checkout?.git ? checkDocs(checkout, settings, {}) : null;
  },
  render: (result, style) => (result ? renderFindings(result, style) : ""),
  notices: (result) => (result ? historyNotices(result) : []),
});
