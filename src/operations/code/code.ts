import { z } from "zod";
import { defineOperation } from "../operation.ts";
import { renderAnswer } from "./wording.ts";

export const code = defineOperation({
  name: "code",
  description: "Find a symbol, outline a file or folder, or follow imports. Uncommitted edits count.",
  examples: [
    "code symbol Session.close",
    "code outline src/auth",
    "code imports src/auth/session.ts",
    "code importers src/auth/session.ts",
    "code impact src/auth/session.ts --depth 2",
  ],
  access: "reveal",
  positionals: ["action", "target"],
  input: z.object({
    action: z.enum(["symbol", "outline", "imports", "importers", "impact"]).describe("What to look up."),
    target: z.string().max(4096).optional().describe("A symbol's name, or a file or folder."),
    depth: z.int().min(1).max(100).default(3).describe("For impact: through how many imports to follow a change."),
    limit: z.int().min(1).max(10_000).default(200).describe("The most items to list."),
  }),
  tool: {
    description:
      "Parsed code: where a symbol is defined, a file's or folder's outline, imports, what a change reaches.",
    fields: { action: "", target: "name or path", depth: "" },
  },
  run: async (question, context) => (await import("./answers.ts")).answer(question, context),
  render: renderAnswer,
  notices: ({ current }) => (current ? [] : ["The index is behind the working tree, so this may be incomplete."]),
});
