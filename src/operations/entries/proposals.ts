import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { count } from "../../base/text.ts";
import { closeFinding } from "../../extras/assist/findings.ts";
import { requireProposal, settleProposal } from "../../extras/assist/proposals.ts";
import { requireConversation } from "../../knowledge/sessions/conversations.ts";
import { projectBySeq } from "../../store/projects/projects.ts";
import { Workspace } from "../../store/projects/workspace.ts";
import { payerOf } from "../assist/payer.ts";
import { flag } from "../inputs.ts";
import { defineOperation } from "../operation.ts";
import { remember } from "./remember.ts";

const ID = z.string().describe("Its id as `review` shows it, or the start of that.");

export const sessionsDistil = defineOperation({
  name: "sessions distil",
  description: "Have a language model read a conversation now, as it does when one ends if `llm_uses` says so.",
  examples: ["sessions distil 29610866"],
  access: "write",
  positionals: ["id"],
  input: z.object({ id: z.string().describe("A conversation's id, or the start of it.") }),
  async run({ id }, context) {
    const { distil, distilUses } = await import("../../extras/assist/distil.ts");
    const conversation = requireConversation(context.store, id);
    if (distilUses(context.settings).length === 0) {
      throw new UserError("Nothing is drawn from conversations. Add narrative, distil or preferences to llm_uses.");
    }
    context.progress("Waiting for the model");
    return distil(conversation, { ...payerOf(context), project: { seq: conversation.project } });
  },
  render: ({ narrative, proposed }, { paint }) =>
    `${narrative ? `Its narrative is ${paint("id", shortId(narrative))}. ` : ""}` +
    `${count(proposed, "note")} proposed${proposed > 0 ? "; see `moorline review`" : ""}.`,
});

export const proposalAccept = defineOperation({
  name: "proposal accept",
  description: "Save a note that a language model proposed.",
  examples: ["proposal accept 3fa9c2", "proposal accept 3fa9c2 --global"],
  access: "write",
  positionals: ["id"],
  input: z.object({ id: ID, global: flag("For every project, not just that of its conversation.") }),
  async run({ id, global }, context) {
    const { store, cwd } = context;
    const { id: proposal, kind, text, conversation, project } = requireProposal(store, id);
    const workspace = new Workspace(store, cwd, projectBySeq(store, project)?.name);
    const note = { text, kind, global, source: `conversation ${conversation}`, gate: false };
    const saved = (await remember.run(note, { ...context, workspace })) as NonNullable<
      typeof remember.signature
    >["result"];
    settleProposal(store, proposal);
    return saved;
  },
  render: (saved, style) => remember.render(saved, style),
  notices: (saved) => remember.notices?.(saved) ?? [],
});

export const proposalReject = defineOperation({
  name: "proposal reject",
  description: "Drop a note that a language model proposed. The same words are not proposed again.",
  examples: ["proposal reject 3fa9c2"],
  access: "write",
  positionals: ["id"],
  input: z.object({ id: ID }),
  run(input, { store }) {
    const { id } = requireProposal(store, input.id);
    settleProposal(store, id);
    return { id };
  },
  render: ({ id }, { paint }) => `Dropped ${paint("id", shortId(id))}.`,
});

export const findingClose = defineOperation({
  name: "finding close",
  description: "Close a finding of `check --llm`, once the note is mended or the model is found wrong.",
  examples: ["finding close 3fa9c2"],
  access: "write",
  positionals: ["id"],
  input: z.object({ id: ID }),
  run: ({ id }, { store, author }) => ({ id: closeFinding(store, id, author) }),
  render: ({ id }, { paint }) => `Closed ${paint("id", shortId(id))}.`,
});
