import { EXECUTABLE, type Sandbox } from "./sandbox.ts";

/** Runs a command on a terminal of its own, and gives its status and what it showed. */
export async function runOnTerminal(box: Sandbox, args: string[], env: Record<string, string> = {}) {
  let screen = "";
  const child = Bun.spawn([EXECUTABLE, ...args], {
    cwd: box.cwd,
    env: { ...box.env, ...env },
    terminal: { cols: 200, data: (_terminal, bytes) => (screen += Buffer.from(bytes).toString()) },
  });
  const code = await child.exited;
  child.terminal?.close();
  return { code, screen };
}

/** Approves a command as a person does. */
export async function approve(box: Sandbox, command: string, flags: string[] = []) {
  const { code, screen } = await runOnTerminal(box, ["approve", command, "--yes", ...flags]);
  if (code !== 0) throw new Error(`moorline approve exited ${code}: ${screen}`);
}
