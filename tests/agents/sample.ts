// Each registered agent has a file in samples/, which says what the real one sends, accepts and writes.
import type { EventName } from "../../src/agents/hooks/events.ts";
import { CLEARED_VARIABLES } from "../../src/base/runtime-variables.ts";
import type { Turn } from "../support/mock-model.ts";
import { PROGRAM } from "./machine.ts";

export const PLAIN_ENTRY = { command: PROGRAM, args: ["serve"], env: CLEARED_VARIABLES };
export const LISTED_ENTRY = { type: "local", command: [PROGRAM, "serve"], environment: CLEARED_VARIABLES };

export interface Sample {
  /** Required of an agent with a server: its file on Linux, from the user's home, and what `setup` writes for it. */
  serverFile?: string;
  serverConfig?: object;
  /** Required of an agent with a wire. */
  hooks?: {
    /** Nothing if the agent has no such event. */
    payload(event: EventName, facts: HookFacts): object | undefined;
    /** The context that the agent takes from a hook's output. It throws if the agent would not accept that. */
    contextIn(stdout: string, payload: object): string;
  };
  /** Required of an agent with a history. */
  transcript?(options: { cwd: string; startedAt?: number }): SampleTranscript;
  /** What the agent's transcripts do not tell. */
  lacks?: ("tokens" | "tools")[];
  /** The releases that `real-clients.test.ts` runs. */
  real?: RealClient[];
  /** The release that other tests run. */
  runElsewhere?: string;
}

export interface RealClient {
  npmPackage: string;
  version: string;
  /** Within the package. A `.js` file is run by Node. */
  executable: string;
  /** The files in the user's home, and the variables, that point it at the mock model. */
  files?: Record<string, object>;
  env?: Record<string, string>;
  /** The arguments that play one prompt without a terminal, with every tool approved. */
  headless(prompt: string): string[];
  /** What its model calls one of our tools. */
  toolName(tool: string): string;
  command(command: string): Turn;
  /** Replaces "3" with "5" in a file. */
  edit(path: string): Turn[];
  /** Starts a subagent, and waits for it. */
  delegate?(task: string): Turn;
  /** How a subagent answers, if not in plain words. */
  report?(answer: string): Turn;
}

export interface HookFacts {
  id: string;
  cwd: string;
  transcript?: string;
  prompt?: string;
  /** The file that is about to be edited. */
  file?: string;
}

export interface SampleTranscript {
  id: string;
  cwd: string;
  user(text: string): this;
  assistant(text: string): this;
  command(command: string, output: string, exitCode: number): this;
  edit(path: string): this;
  /** Context that a hook added. */
  injected(text: string): this;
  /** Writes it where the agent would, under `home` or in its `cwd`, and gives the path. */
  save(home: string): string;
}

export async function sampleOf(name: string): Promise<Sample> {
  return (await import(`./samples/${name}.ts`)).sample;
}

export const COMMON_NAMES: Partial<Record<EventName, string>> = {
  start: "SessionStart",
  "subagent-start": "SubagentStart",
  prompt: "UserPromptSubmit",
  edit: "PreToolUse",
  failure: "PostToolUseFailure",
  "turn-end": "Stop",
  "subagent-end": "SubagentStop",
  compaction: "PreCompact",
  end: "SessionEnd",
};

/**
 * Hooks in the format that most agents share. `editing` gives the fields of a call that edits a file, `failing` those
 * of a command that fails, and `names` the agent's events.
 */
export function commonHooks(editing: (file: string) => object, failing: object, names = COMMON_NAMES): Sample["hooks"] {
  return {
    payload: (event, { id, cwd, transcript, prompt, file }) =>
      names[event] && {
        hook_event_name: names[event],
        session_id: id,
        transcript_path: transcript,
        cwd,
        prompt,
        ...(event === "edit" && editing(file)),
        ...(event === "failure" && { tool_name: "Bash", tool_input: { command: "make" }, ...failing }),
      },
    contextIn(stdout, { hook_event_name }) {
      const { hookEventName, additionalContext } = JSON.parse(stdout).hookSpecificOutput;
      if (hookEventName !== hook_event_name) throw new Error(`${hook_event_name} was answered as ${hookEventName}.`);
      return additionalContext;
    },
  };
}

/** What one of our plugins sends: `events`, and those that follow a tool. */
export function pluginHooks(editing: (file: string) => object, events: EventName[]): Sample["hooks"] {
  const names = { ...Object.fromEntries(events.map((event) => [event, event])), edit: "tool", failure: "tool" };
  const { payload } = commonHooks(editing, { output: "error: no rule", failed: true }, names);
  return { payload, contextIn: (stdout) => stdout };
}
