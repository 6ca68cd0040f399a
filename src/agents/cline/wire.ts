import { join } from "node:path";
import type { HookWire } from "../hooks/events.ts";
import { pluginWire } from "../hooks/plugin-wire.ts";
import { stringOf, textOf } from "../transcripts/json.ts";
import { sessionsFolder } from "./folder.ts";
import { commandOutcome, TOOLS, typedIn } from "./tools.ts";

export const wire: HookWire = pluginWire(TOOLS, ({ session_id, agent_id, prompt, output }) => {
  const session = textOf(session_id);
  return {
    transcript_path: join(sessionsFolder(process.env), session, `${stringOf(agent_id) ?? session}.messages.json`),
    prompt: typedIn(textOf(prompt)),
    output: commandOutcome(textOf(output)).output,
  };
});
