import { z } from "zod";
import { UsageError } from "../../base/errors.ts";
import { defineOperation, ONLY_READS } from "../operation.ts";
import { renderAuthorship } from "./authorship-wording.ts";
import { renderAnswer } from "./wording.ts";

export const code = defineOperation({
  name: "code",
  description:
    "Find a symbol, outline a file or folder, follow imports, or ask why a line was written. Uncommitted edits count.",
  examples: [
    "code symbol Session.close",
    "code outline src/auth",
    "code imports src/auth/session.ts",
    "code importers src/auth/session.ts",
    "code impact src/auth/session.ts --depth 2",
    "code why src/auth/session.ts:40",
  ],
  access: "reveal",
  positionals: ["action", "target"],
  input: z.object({
    action: z.enum(["symbol", "outline", "imports", "importers", "impact", "why"]).describe("What to look up."),
    target: z.string().max(4096).optional().describe("A symbol's name, or a file or folder."),
    depth: z.int().min(1).max(100).default(3).describe("For impact: through how many imports to follow a change."),
    limit: z.int().min(1).max(10_000).default(200).describe("The most items to list."),
  }),
  tool: {
    annotations: ONLY_READS,
    description:
      "Find a definition, an outline, imports, what a change reaches, or the conversation that wrote a line.",
    fields: { action: "", target: "name or path[:line]", depth: "" },
  },
  async run({ action, ...question }, context) {
    if (action !== "why") return (await import("./answers.ts")).answer({ action, ...question }, context);
    if (!question.target?.trim()) throw new UsageError("why needs a target: a file, or one of its lines as PATH:LINE.");
    return (await import("./authorship.ts")).authorshipOf(question.target, context);
  },
  render: (result, style) => ("exchanges" in result ? renderAuthorship(result, style) : renderAnswer(result, style)),
  notices: (result) =>
    "exchanges" in result || result.current ? [] : ["The index is behind the working tree, so this may be incomplete."],
});
