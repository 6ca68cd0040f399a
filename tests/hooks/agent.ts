// Plays a client's part: it writes the transcript and fires the hooks, as the real ones do.
import { expect } from "bun:test";
import type { Sandbox } from "../support/sandbox.ts";
import {
  ClaudeTranscript,
  CodexTranscript,
  type TranscriptBuilder,
  type TranscriptOptions,
} from "../support/transcripts.ts";

/** Tests run on busy machines, where starting a process can take the whole default budget. */
export const PATIENT = { MOORLINE_PROMPT_BUDGET_MS: "10000", MOORLINE_AUTO_INDEX: "never" };
export const CLIENTS = ["claude", "codex"] as const;

export function agent(user: Sandbox, client: "claude" | "codex", options: TranscriptOptions = {}) {
  const Transcript = client === "claude" ? ClaudeTranscript : CodexTranscript;
  return agentOf(user, new Transcript({ cwd: user.cwd, startedAt: Date.now(), ...options }));
}

export function agentOf<Transcript extends TranscriptBuilder>(user: Sandbox, transcript: Transcript) {
  const { client, id, cwd } = transcript;
  const env: Record<string, string | undefined> = {};

  /** Gives the context that the hook injected. */
  async function fire(event: string, fields: object = {}, flags: string[] = []): Promise<string> {
    const payload = {
      session_id: id,
      transcript_path: transcript.save(user.userHome),
      cwd,
      hook_event_name: event,
      [client === "claude" ? "prompt_id" : "turn_id"]: transcript.promptId || undefined,
      ...fields,
    };
    const run = await user.run(["hook", "--client", client, ...flags], { stdin: JSON.stringify(payload), env });
    expect(run).toMatchObject({ code: 0, stderr: "" });
    if (!run.stdout) return "";
    const answer = JSON.parse(run.stdout);
    expect(answer).toEqual({ hookSpecificOutput: { hookEventName: event, additionalContext: expect.any(String) } });
    return answer.hookSpecificOutput.additionalContext;
  }

  /** Rows are stamped with the real time, which is what pauses and compactions are measured in. */
  const now = (): Transcript => {
    Object.assign(transcript, { tick: () => new Date().toISOString() });
    return transcript;
  };
  const start = (source = "startup") => fire("SessionStart", { source });
  const prompt = (text: string) => {
    now().user(text);
    return fire("UserPromptSubmit", { prompt: text });
  };
  async function stop(reply?: string) {
    if (reply) now().assistant(reply);
    await fire("Stop");
    await settle(user);
  }
  async function turn(text: string, reply = "Done.") {
    await prompt(text);
    await stop(reply);
  }
  async function end() {
    await fire("SessionEnd", { reason: "other" });
    await settle(user);
  }
  return { id, transcript, env, fire, now, start, prompt, stop, turn, end };
}

export function settle(user: Sandbox) {
  return user.json(["status", "--wait"]);
}

/** Every message in the store, as `speaker: text`. */
export function said(user: Sandbox): string[] {
  return user.sql("SELECT speaker || ': ' || text FROM entries WHERE kind = 'message' ORDER BY seq").flat() as string[];
}

/** Where `text` is held: in the home's files as they are, or in the archive once that is decompressed. */
export async function holders(user: Sandbox, text: string) {
  const blocks = user.sql("SELECT zstd FROM archive").flat() as Uint8Array[];
  const isArchived = blocks.some((block) => Bun.zstdDecompressSync(block).includes(text));
  return [...(await user.filesHolding(text)), ...(isArchived ? ["the archive"] : [])];
}
