import { execFile } from "node:child_process";

/** `moorline setup` fills these in. */
const HOOK = { program: "moorline", args: [], env: {} };

/** Hands an event to Moorline. Gives the context to add, or "" if anything at all goes wrong. */
export function ask(event, timeoutMs = 5000) {
  return new Promise((resolve) => {
    const options = { env: { ...process.env, ...HOOK.env }, timeout: Math.max(timeoutMs, 1), killSignal: "SIGKILL" };
    const child = execFile(HOOK.program, HOOK.args, options, (error, stdout) => resolve(error ? "" : stdout.trim()));
    child.stdin.on("error", () => {}).end(JSON.stringify(event));
  }).catch(() => "");
}

/** Wraps a handler, so that an event of a shape that it does not expect cannot fail the agent. */
export function guarded(handler) {
  return async (...args) => {
    try {
      return await handler(...args);
    } catch {
      return undefined;
    }
  };
}
