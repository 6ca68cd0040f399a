import { z } from "zod";
import { shortId } from "../../base/ids.ts";
import { DEFAULT_LEAD, DEFAULT_REVIEWER } from "../../extras/collab/default-agents.ts";
import { MODES } from "../../extras/collab/machine.ts";
import { defineOperation, WRITES_EACH_TIME } from "../operation.ts";
import { redactionNotice } from "../view.ts";
import { optionalText, withoutBlanks } from "./caller.ts";
import { engine } from "./load-engine.ts";
import { nextLine, placeLine } from "./wording.ts";

export const collabStart = defineOperation({
  name: "collab start",
  description: "Have a second agent review this branch, or plan, build and review a task with one.",
  examples: [
    'collab start "Refunds may be partial"',
    'collab start "Refunds may be partial" --lead codex --reviewer claude --base develop',
    'collab start "Add partial refunds" --mode full --branch refunds',
  ],
  access: "write",
  positionals: ["task"],
  input: z.object({
    task: z.string().meta({ stdin: true, description: "What the work is meant to do. `-` reads it from stdin." }),
    mode: z.enum(MODES).default("review").describe("Review the commits that exist, or start from two draft plans."),
    lead: optionalText(`The agent that leads. The default is the caller, or ${DEFAULT_LEAD}.`),
    reviewer: optionalText(
      `The agent that reviews. The default is ${DEFAULT_REVIEWER}, or ${DEFAULT_LEAD} if ${DEFAULT_REVIEWER} leads.`,
    ),
    implementer: optionalText("Which of the two writes the code. The default is the lead."),
    branch: optionalText("The branch of the work. The default is the one checked out."),
    base: optionalText("What a review compares the branch with. The default is the main branch."),
  }),
  tool: {
    set: "collab",
    annotations: WRITES_EACH_TIME,
    description: "Have another agent review this branch's commits. Mode full plans and builds too, at more cost.",
    fields: { task: "", mode: "", lead: "default: you", reviewer: "", implementer: "", branch: "", base: "" },
  },
  run: async (input, context) => (await engine()).begin({ ...withoutBlanks(input), task: input.task }, context),
  render(view, style) {
    const id = shortId(view.id);
    const reviewer = view.agents[1]?.name;
    return [
      `${view.created ? "Started" : "Already under way:"} ${style.paint("id", id)}. ${placeLine(view)}`,
      `Tell ${reviewer}: "Join Moorline collaboration ${id} as ${reviewer}: call collab_wait."`,
      nextLine(view),
    ].join("\n");
  },
  notices: ({ redacted }) => redactionNotice([...new Set(redacted)]),
});
