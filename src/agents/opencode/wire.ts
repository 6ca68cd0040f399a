import type { HookWire } from "../hooks/events.ts";
import { pluginWire } from "../hooks/plugin-wire.ts";
import { openDatabase } from "../transcripts/database.ts";
import { textOf } from "../transcripts/json.ts";
import { type Session, sessionIn } from "./database.ts";
import { databaseFile } from "./folder.ts";
import { TOOLS, unquoted } from "./tools.ts";

/** A subagent's events as we name them. Its task is no prompt, and its end does not close its parent. */
const IN_SUBAGENT: Record<string, string> = {
  start: "subagent-start",
  prompt: "ignored",
  "turn-end": "subagent-end",
  end: "ignored",
};

/** The plugin knows only a session's id. The database tells whether that is new, resumed or a subagent's. */
export const wire: HookWire = pluginWire(TOOLS, ({ session_id, hook_event_name, source, prompt }) => {
  const id = textOf(session_id);
  const file = databaseFile(process.env);
  const { parent_id: parent, has_messages } = sessionOf(file, id) ?? {};
  const event = textOf(hook_event_name);
  return {
    transcript_path: `${file}#${id}`,
    prompt: unquoted(textOf(prompt)),
    source: source ?? (has_messages && !parent ? "resume" : undefined),
    ...(parent && { session_id: parent, agent_id: id, hook_event_name: IN_SUBAGENT[event] ?? event }),
  };
});

function sessionOf(file: string, id: string): Session | undefined {
  try {
    using database = openDatabase(file);
    return sessionIn(database, id);
  } catch {
    // Memory can still be recalled.
    return undefined;
  }
}
