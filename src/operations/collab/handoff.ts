import { z } from "zod";
import { defineOperation, WRITES_EACH_TIME } from "../operation.ts";
import { redactionNotice } from "../view.ts";
import { AGENT, optionalText, withoutBlanks } from "./caller.ts";
import { engine } from "./load-engine.ts";
import { renderHandedOff } from "./wording.ts";

export const collabHandoff = defineOperation({
  name: "collab handoff",
  description: "Get a one-use token with which a successor takes an agent's seat, or claim a seat with one.",
  examples: [
    "collab handoff 3fa9c2 --seat codex",
    'collab handoff 3fa9c2 "Tasks 1 and 2 are committed" --as claude',
    "collab handoff --token 6c1f0e8a92b4d7356c1f0e8a",
  ],
  access: "write",
  positionals: ["id", "text"],
  input: z.object({
    id: optionalText("The collaboration."),
    text: optionalText("A checkpoint for the successor: what is done, and what is left."),
    agent: AGENT,
    seat: optionalText("The agent to replace. The default is the one that asks."),
    token: optionalText("Take the seat that this token was issued for. Its old holder is refused from then on."),
  }),
  tool: {
    set: "collab",
    annotations: WRITES_EACH_TIME,
    description: "Get a token for a successor, or take a seat over with one.",
    fields: { id: "", agent: "your name", seat: "if not yours", text: "checkpoint", token: "" },
  },
  run: async (input, context) => (await engine()).handOff(withoutBlanks(input), context),
  render: renderHandedOff,
  notices: ({ redacted }) => redactionNotice([...new Set(redacted)]),
});
