export function percentile(samples: number[], share: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.min(Math.floor(share * sorted.length), sorted.length - 1)] ?? Number.NaN;
}

export async function millisecondsOf(action: () => unknown): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** Times each contender on each input in turn, so that a busy machine slows them alike. */
export async function race<Input, Name extends string>(
  inputs: Input[],
  contenders: Record<Name, (input: Input) => unknown>,
): Promise<Record<Name, { p50: number; p95: number }>> {
  const names = Object.keys(contenders) as Name[];
  const samples = new Map(names.map((name) => [name, [] as number[]]));
  for (const input of inputs) {
    for (const name of names) samples.get(name)?.push(await millisecondsOf(() => contenders[name](input)));
  }
  const summary = [...samples].map(([name, times]) => [
    name,
    { p50: percentile(times, 0.5), p95: percentile(times, 0.95) },
  ]);
  return Object.fromEntries(summary);
}
