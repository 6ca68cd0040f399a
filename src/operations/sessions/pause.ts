import { z } from "zod";
import { conversationOfShell } from "../../agents/caller.ts";
import { UsageError } from "../../base/errors.ts";
import { oneLine } from "../../base/text.ts";
import { markedBeginning } from "../../knowledge/sessions/beginning.ts";
import { findConversation } from "../../knowledge/sessions/conversations.ts";
import * as exclusions from "../../knowledge/sessions/exclusions.ts";
import { flag } from "../inputs.ts";
import { type Context, defineOperation } from "../operation.ts";
import { changePause } from "./pause-homes.ts";

const input = z.object({
  session: z.string().trim().min(1).optional().describe("One conversation: its id, or `current` from inside it."),
  all: flag("Every project."),
});

const RESUMED_BY = { everything: "resume --all", project: "resume", conversation: "resume --session ID" };

export const pause = defineOperation({
  name: "pause",
  description: "Stop hooks recording and recalling in this project. What is said meanwhile is never stored.",
  examples: ["pause", "pause --session current", "pause --all"],
  access: "write",
  input,
  async run(given, context) {
    const { scope, name, isKnown } = await chosen(given, context);
    return { scope: scope.scope, name, known: isKnown, changed: changePause(scope, context, exclusions.pause) };
  },
  render: ({ scope, name, changed }) =>
    `${changed ? "Paused" : "Already paused"} for ${oneLine(name)}. \`moorline ${RESUMED_BY[scope]}\` ends the pause.`,
  notices: ({ known }) => (known ? [] : ["No hook has named that conversation yet, so check that the id is whole."]),
});

export const resume = defineOperation({
  name: "resume",
  description: "End a pause. What was said during it stays out.",
  examples: ["resume", "resume --session current", "resume --all"],
  access: "write",
  input,
  async run(given, context) {
    const { store, workspace } = context;
    const { scope, name } = await chosen(given, context);
    const changed = changePause(scope, context, exclusions.resume);
    const conversations = scope.scope === "conversation" ? [scope.target] : [];
    const still_paused = exclusions.pausesOn(store, { project: workspace.project()?.seq, conversations });
    return { scope: scope.scope, name, changed, still_paused };
  },
  render: ({ name, changed }) => `${changed ? "Resumed" : "There was no pause"} for ${oneLine(name)}.`,
  notices: ({ still_paused }) =>
    still_paused.map((scope) => `Another pause still holds here. \`moorline ${RESUMED_BY[scope]}\` ends it.`),
});

async function chosen(
  { session, all }: z.output<typeof input>,
  { store, settings, workspace }: Context,
): Promise<{ scope: exclusions.PauseScope; name: string; isKnown: boolean }> {
  if (session && all) throw new UsageError("Give either --session or --all, not both.");
  if (all) return { scope: exclusions.EVERYTHING, name: "every project", isKnown: true };
  if (!session) {
    // A name that is mistyped must fail here rather than become a project.
    const { seq, name } = workspace.project() ?? workspace.ensureProject();
    return { scope: { scope: "project", target: String(seq) }, name: `the project ${name}`, isKnown: true };
  }
  (await import("../../knowledge/sessions/absorb.ts")).absorbSpool(store, settings);
  const id = session === "current" ? currentConversation() : session;
  const known = findConversation(store, id);
  const target = known?.id ?? id;
  const isKnown = (known ?? markedBeginning(settings, target)) !== undefined;
  return { scope: { scope: "conversation", target }, name: `the conversation ${target}`, isKnown };
}

function currentConversation(): string {
  const id = conversationOfShell();
  if (id) return id;
  throw new UsageError("This shell is not inside a conversation. Give its id from `moorline sessions`.");
}
