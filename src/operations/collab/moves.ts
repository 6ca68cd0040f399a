import { z } from "zod";
import { CAUSES, TOPICS, VERDICTS } from "../../extras/collab/machine.ts";
import { flag } from "../inputs.ts";
import { defineOperation, WRITES, WRITES_EACH_TIME } from "../operation.ts";
import { redactionNotice } from "../view.ts";
import { AGENT, COLLAB_ID, optionalText, WAIT_SECONDS, withoutBlanks } from "./caller.ts";
import type { Moved } from "./engine.ts";
import { engine } from "./load-engine.ts";
import { renderMoved, renderWaited } from "./wording.ts";

const notices = ({ redacted }: Moved): string[] => redactionNotice([...new Set(redacted)]);

export const collabSend = defineOperation({
  name: "collab send",
  description: "Make a move in a collaboration. Each answer says what is expected next.",
  examples: [
    "moorline collab send 3fa9c2 draft - --as codex < plan.md",
    "collab send 3fa9c2 review --as codex --plan 9d41c07e --verdict approve",
    "collab send 3fa9c2 review_fix --as codex --head 5be0c1d --wait",
    "collab send 3fa9c2 assign --implementer codex",
  ],
  access: "write",
  positionals: ["id", "topic", "text"],
  input: z.object({
    id: COLLAB_ID,
    topic: z.enum(TOPICS).describe("What the message is."),
    text: z.string().optional().meta({ stdin: true, description: "Its words. `-` reads them from stdin." }),
    agent: AGENT,
    plan: optionalText("The id of the plan that is reviewed, taken as it is, or split into tasks."),
    verdict: z.enum(VERDICTS).optional().describe("Of a plan's review."),
    head: optionalText("The id of the branch's last commit."),
    url: optionalText("The pull request, with review_final."),
    base: optionalText("With tasks: what reviews compare the branch with. The default is its last commit now."),
    file: optionalText("With tasks: where the repository keeps the plan."),
    direct: flag("With tasks: the work is mechanical, and needs no subagents."),
    cause: z.enum(CAUSES).optional().describe("Of a failure. The default is coding."),
    implementer: optionalText("With assign: the agent that writes the code from now on."),
    wait: flag("Then wait for the next turn."),
  }),
  tool: {
    set: "collab",
    annotations: WRITES_EACH_TIME,
    description: "Make your move. Each answer names the next topic and its fields.",
    fields: {
      id: "",
      topic: "",
      agent: "your name",
      text: "",
      plan: "id",
      verdict: "",
      head: "commit id",
      url: "",
      base: "",
      file: "",
      direct: "",
      cause: "",
      implementer: "",
      wait: "then collab_wait",
    },
  },
  run: async (input, context) => (await engine()).move({ ...withoutBlanks(input), id: input.id }, context),
  render: renderMoved,
  notices,
});

export const collabWait = defineOperation({
  name: "collab wait",
  description: "Wait for an agent's turn, and give it the messages that it has not acknowledged.",
  examples: ["collab wait --as codex", "collab wait 3fa9c2 --as codex --seconds 0 --ack 4"],
  access: "write",
  positionals: ["id"],
  input: z.object({
    id: optionalText("The collaboration. The default is the agent's only open one in this project."),
    agent: AGENT,
    seconds: z.int().min(0).optional().describe(`How long to wait, up to ${WAIT_SECONDS.most}. With 0 it only looks.`),
    ack: z.int().min(0).optional().describe("Acknowledge the messages up to this number. A move does that too."),
  }),
  tool: {
    set: "collab",
    annotations: WRITES,
    description: "Join, or wait for your turn, and get your messages.",
    fields: { id: "", agent: "your name", seconds: "", ack: "message number" },
  },
  async run(input, context) {
    const seconds = input.seconds && Math.min(input.seconds, WAIT_SECONDS.most);
    return (await engine()).wait({ ...input, seconds }, context);
  },
  render: renderWaited,
});

export const collabEnd = defineOperation({
  name: "collab end",
  description: "Close a collaboration that is merged, has failed, or was only for its plan.",
  examples: ["collab end 3fa9c2"],
  access: "write",
  positionals: ["id"],
  input: z.object({ id: COLLAB_ID }),
  run: async ({ id }, context) => (await engine()).move({ id, topic: "end" }, context),
  render: renderMoved,
});

export const collabAbandon = defineOperation({
  name: "collab abandon",
  description: "Give a collaboration up for good. Its commits stay.",
  examples: ['collab abandon 3fa9c2 "The provider now does this itself"'],
  access: "write",
  positionals: ["id", "reason"],
  input: z.object({ id: COLLAB_ID, reason: optionalText("Why, for its note.") }),
  run: async ({ id, reason }, context) =>
    (await engine()).move({ id, topic: "abandon", text: reason || undefined }, context),
  render: renderMoved,
  notices,
});
