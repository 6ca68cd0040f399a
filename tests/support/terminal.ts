import { eventually, type Sandbox } from "./sandbox.ts";

/** Runs a program on a terminal of its own. */
export function onTerminal(box: Sandbox, command: string[]) {
  let screen = "";
  const child = Bun.spawn(command, {
    cwd: box.cwd,
    env: { ...box.env, TERM: "xterm" },
    terminal: { cols: 120, rows: 40, data: (_terminal, data) => (screen += Buffer.from(data).toString()) },
  });
  /** Types the keys, and waits for `shown` to be printed after them. */
  async function press(keys: string, shown: string) {
    screen = keys ? "" : screen;
    child.terminal.write(keys);
    await eventually(() => Bun.stripANSI(screen).includes(shown));
  }
  return { press, exited: child.exited, [Symbol.dispose]: () => child.kill("SIGKILL") };
}
