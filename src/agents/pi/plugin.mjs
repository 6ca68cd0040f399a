import { ask, guarded } from "../hooks/ask.mjs";

export default function moorline(pi) {
  const on = (name, handler) => pi.on(name, guarded(handler));
  const tell = (hook_event_name, { cwd, model, sessionManager: session }, fields) => {
    const conversation = { session_id: session.getSessionId(), transcript_path: session.getSessionFile() };
    return ask({ hook_event_name, ...conversation, cwd, window: model?.contextWindow, ...fields });
  };
  // pi takes context only with a prompt, so the brief waits for the next one.
  let source;

  on("session_start", ({ reason }, { sessionManager: session }) => {
    const hasPast = session.getEntries().some(({ message }) => message?.role === "user");
    source = !hasPast ? "startup" : reason === "fork" ? "fork" : "resume";
  });
  on("session_compact", async (_, context) => {
    source = "compact";
    await tell("compaction", context);
  });
  on("before_agent_start", async ({ prompt }, context) => {
    // Nothing else in the transcript tells a script's prompt from a person's.
    if (context.hasUI === false) pi.appendEntry("moorline-script");
    const brief = source && (await tell("start", context, { source }));
    source = undefined;
    const content = [brief, await tell("prompt", context, { prompt })].filter(Boolean).join("\n");
    return content ? { message: { customType: "moorline", content, display: false } } : undefined;
  });
  on("tool_result", async ({ toolName, input, content, isError }, context) => {
    if (!["bash", "powershell", "edit", "write"].includes(toolName)) return undefined;
    const text = await tell("tool", context, {
      tool_name: toolName,
      tool_input: input,
      output: content,
      failed: isError,
    });
    return text ? { content: [...content, { type: "text", text }] } : undefined;
  });
  on("agent_settled", async (_, context) => void (await tell("turn-end", context)));
  on("session_shutdown", async (_, context) => void (await tell("end", context)));
}
