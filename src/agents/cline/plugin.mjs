import { ask, guarded } from "../hooks/ask.mjs";

/** Cline fails the run if a plugin's hook takes three seconds. */
const HOOK_MS = 2400;

let session;
let isBriefed = false;

/** `events` are sent in turn, within one hook's time. Their answers are joined. */
async function tell({ parentAgentId, agentId }, ...events) {
  const deadline = Date.now() + HOOK_MS;
  const answers = [];
  for (const event of events) {
    answers.push(
      await ask({ ...session, agent_id: parentAgentId ? agentId : undefined, ...event }, deadline - Date.now()),
    );
  }
  const appendContext = answers.filter(Boolean).join("\n");
  return appendContext ? { appendContext } : undefined;
}

export default {
  name: "moorline",
  manifest: { capabilities: ["hooks"] },
  setup: guarded((_, context) => {
    session = { session_id: context.session.sessionId, cwd: context.cwd ?? context.workspaceInfo.rootPath };
    context.onDispose?.(() => isBriefed && tell({}, { hook_event_name: "end" }));
  }),
  hooks: {
    beforeRun: guarded(({ snapshot }) => {
      if (snapshot.parentAgentId) return tell(snapshot, { hook_event_name: "subagent-start" });
      const source = snapshot.messages.some(({ role }) => role === "assistant") ? "resume" : "startup";
      const start = isBriefed ? [] : [{ hook_event_name: "start", source }];
      isBriefed = true;
      return tell(snapshot, ...start, { hook_event_name: "prompt", prompt: snapshot.messages.at(-1)?.content });
    }),
    afterTool: guarded(({ snapshot, toolCall: { toolName: tool_name }, input, result }) => {
      const event = { hook_event_name: "tool", tool_name };
      if (tool_name === "editor" || tool_name === "apply_patch") return tell(snapshot, { ...event, tool_input: input });
      if (tool_name !== "run_commands") return undefined;
      const run = result.output.find(({ success }) => !success) ?? result.output.at(-1);
      return tell(snapshot, { ...event, tool_input: { command: run.query }, output: run.result, failed: !run.success });
    }),
    afterRun: guarded(async ({ snapshot }) => {
      await tell(snapshot, { hook_event_name: snapshot.parentAgentId ? "subagent-end" : "turn-end" });
    }),
  },
};
