import { addAbortListener } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { codeOf } from "../../../base/errors.ts";
import { MAX_MESSAGE_BYTES } from "../../../base/limits.ts";
import { killProcessGroup, onInterrupt } from "../../../base/processes.ts";
import { loopbackExceptions } from "../../../base/proxy.ts";
import { withoutRuntimeVariables } from "../../../base/runtime-variables.ts";
import { jsonIn, ModelFailure, type Provider } from "../provider.ts";

/** Set for every program that we start. A Moorline that finds it calls no model, so that calls cannot recurse. */
export const NESTED_VARIABLE = "MOORLINE_INSIDE_MODEL_CALL";

interface Launch {
  signal: AbortSignal;
  stdin?: string;
  env?: Record<string, string | undefined>;
  /** Files to write into the program's working folder, by name. */
  files?: Record<string, string>;
}

export interface Finished {
  status: number;
  stdout: string;
  stderr: string;
}

/** Runs in an empty folder of its own, where no repository's instructions or settings apply. */
export async function runProgram(cmd: string[], { signal, stdin = "", env, files = {} }: Launch): Promise<Finished> {
  const cwd = mkdtempSync(join(tmpdir(), "moorline-model-"));
  const removeFolder = (): void => rmSync(cwd, { recursive: true, force: true });
  try {
    signal.throwIfAborted();
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
    // In a process group of its own, so that a wrapper script's children end with it and stop spending.
    const child = Bun.spawn({
      cmd,
      cwd,
      detached: true,
      stdin: new Blob([stdin]),
      stderr: "pipe",
      maxBuffer: MAX_MESSAGE_BYTES,
      env: {
        ...withoutRuntimeVariables(),
        ...loopbackExceptions(),
        ...env,
        PWD: cwd,
        MOORLINE_DISABLE: "1",
        [NESTED_VARIABLE]: "1",
      },
    });
    using _interrupt = onInterrupt(() => {
      killProcessGroup(child.pid);
      removeFolder();
    });
    const aborted = Promise.withResolvers<never>();
    using _abort = addAbortListener(signal, () => {
      killProcessGroup(child.pid);
      aborted.reject(signal.reason);
    });
    const finished = Promise.all([child.exited, child.stdout.text(), child.stderr.text()]);
    const [status, stdout, stderr] = await Promise.race([finished, aborted.promise]);
    return { status, stdout, stderr };
  } catch (error) {
    if (!/^(ENOENT|EACCES|ENOEXEC)$/.test(codeOf(error))) throw error;
    throw new ModelFailure(`${cmd[0]} cannot be started. Install it, or give its full path as the provider's command`);
  } finally {
    removeFolder();
  }
}

/** The lines of JSON that a client printed. A wrapper script may print other lines among them. */
export function eventsOf({ stdout }: Finished): unknown[] {
  return stdout.split("\n").flatMap((line) => jsonIn(line) ?? []);
}

export function exitFailure({ status, stderr }: Finished, reason = stderr.trim().split("\n").at(-1)): ModelFailure {
  return new ModelFailure(`it exited with ${status}${reason ? `: ${reason}` : ""}`);
}

/** Any program that reads a prompt on stdin and prints the reply. */
export const program: Provider = {
  defaults: {},
  async complete({ system, prompt, model, effort, signal }, { command }) {
    const env = { LLM_MODEL: model || undefined, LLM_EFFORT: effort };
    const finished = await runProgram(command, { stdin: `${system}\n\n${prompt}`, env, signal });
    if (finished.status !== 0) throw exitFailure(finished);
    return { text: finished.stdout };
  },
  models: async () => [],
};
