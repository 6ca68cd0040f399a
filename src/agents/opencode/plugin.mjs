import { ask, guarded } from "../hooks/ask.mjs";

const TOOLS = ["bash", "shell", "edit", "multiedit", "write", "patch", "apply_patch"];

/** What both versions do, for the sessions of one folder. */
function memoryIn(cwd) {
  /** The sessions that had their brief, and whether each was compacted since. */
  const sessions = new Map();
  const tell = (hook_event_name, session_id, fields) => ask({ hook_event_name, session_id, cwd, ...fields });
  return {
    async prompt(id, prompt) {
      const isCompacted = sessions.get(id);
      sessions.set(id, false);
      const brief = isCompacted !== false && (await tell("start", id, isCompacted && { source: "compact" }));
      return [brief, await tell("prompt", id, { prompt })].filter(Boolean).join("\n");
    },
    tool: (id, tool_name, tool_input, output, exit) =>
      TOOLS.includes(tool_name) && tell("tool", id, { tool_name, tool_input, output, failed: Boolean(exit) }),
    async event(type, id) {
      if (!sessions.has(id)) return;
      if (/^session\.(idle|execution\.(succeeded|failed|interrupted))$/.test(type)) await tell("turn-end", id);
      if (!/^session\.(compacted|compaction\.ended)$/.test(type)) return;
      sessions.set(id, true);
      await tell("compaction", id);
    },
    end: async () => void (await Promise.all([...sessions.keys()].map((id) => tell("end", id)))),
  };
}

/** OpenCode 1. */
async function server({ directory }) {
  const memory = memoryIn(directory);
  return {
    "chat.message": guarded(async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter(({ type, synthetic }) => type === "text" && !synthetic);
      const text = await memory.prompt(
        sessionID,
        typed.map(({ text }) => text),
      );
      const id = `${parts.at(-1).id}m`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    }),
    "tool.execute.after": guarded(async ({ sessionID, tool, args }, result) => {
      const text = await memory.tool(sessionID, tool, args, result.output, result.metadata?.exit);
      if (text) result.output += `\n\n${text}`;
    }),
    event: guarded(({ event }) => memory.event(event.type, event.properties.sessionID)),
    dispose: memory.end,
  };
}

/** OpenCode 2. Version 1 calls this too, without a `session`. */
async function setup({ location, session, tool, event }) {
  if (!session?.hook) return undefined;
  const memory = memoryIn(location.directory);
  const onPrompt = async ({ sessionID, prompt }) => {
    const text = await memory.prompt(sessionID, prompt.text);
    if (text) await session.synthetic({ sessionID, text, description: "Moorline", resume: false });
  };
  const onTool = async ({ sessionID, tool, input, result }) => {
    const text = await memory.tool(sessionID, tool, input, result.output?.output, result.output?.exit);
    if (text) result.content.push({ type: "text", text });
  };
  await session.hook("prompt", guarded(onPrompt));
  await tool.hook("execute.after", guarded(onTool));
  guarded(async () => {
    for await (const { type, data } of event.subscribe()) await memory.event(type, data?.sessionID);
  })();
  return memory.end;
}

export default { id: "moorline", server, setup: guarded(setup) };
