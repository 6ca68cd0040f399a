const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Until this is disposed of, a signal that ends the process first runs `cleanUp`. */
export function onInterrupt(cleanUp: () => void): Disposable {
  const stop = (): void => {
    for (const signal of ENDING_SIGNALS) process.off(signal, passOn);
  };
  const passOn = (signal: NodeJS.Signals): void => {
    stop();
    cleanUp();
    process.kill(process.pid, signal);
  };
  for (const signal of ENDING_SIGNALS) process.on(signal, passOn);
  return { [Symbol.dispose]: stop };
}
