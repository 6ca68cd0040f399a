// Runs a command that is killed if it passes a cap on memory or on processor time. Linux only.
import { ok } from "node:assert";
import { EXECUTABLE, type Sandbox } from "../support/sandbox.ts";

export const KB = 2 ** 10;
export const MB = 2 ** 20;
export const CAPS = { seconds: 30, bytes: 512 * MB };

/** Memory is watched. A limit on address space would not do: Bun reserves gigabytes that it never touches. */
export async function underCaps({ cwd, env }: Sandbox, args: string[], stdin?: Blob | ReadableStream) {
  const command = ["prlimit", `--cpu=${CAPS.seconds}`, EXECUTABLE, ...args];
  const child = Bun.spawn(command, { cwd, env, stdin, stderr: "pipe" });
  const output = Promise.all([child.stdout.text(), child.stderr.text()]);
  let peak = 0;
  while (child.exitCode === null && child.signalCode === null) {
    const status = await Bun.file(`/proc/${child.pid}/status`)
      .text()
      .catch(() => "");
    peak = Math.max(peak, Number(/VmHWM:\s+(\d+)/.exec(status)?.[1] ?? 0) * KB);
    if (peak > CAPS.bytes) child.kill("SIGKILL");
    await Bun.sleep(10);
  }
  ok(!child.signalCode, `${args[0]} was ended by ${child.signalCode}, at ${Math.round(peak / MB)} MB`);
  return { code: child.exitCode, said: (await output).join(""), megabytes: Math.round(peak / MB) };
}
