import { codeOf } from "./errors.ts";

const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Until this is disposed of, a signal that ends the process first runs `cleanUp`. */
export function onInterrupt(cleanUp: () => void): Disposable {
  const stop = (): void => {
    for (const signal of ENDING_SIGNALS) process.off(signal, passOn);
  };
  const passOn = (signal: NodeJS.Signals): void => {
    stop();
    cleanUp();
    // Raise the signal again only if nothing else handles it. Another listener ends the process in its own way.
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
  for (const signal of ENDING_SIGNALS) process.on(signal, passOn);
  return { [Symbol.dispose]: stop };
}

/** Kills a child that was spawned `detached`, with all that it started. */
export function killProcessGroup(pid: number): void {
  try {
    process.kill(-pid, "SIGKILL");
  } catch (error) {
    // macOS says EPERM for a group of zombies.
    if (!["ESRCH", "EPERM"].includes(codeOf(error))) throw error;
  }
}
