import { count } from "../../base/text.ts";
import type { App } from "./app.ts";
import type { Load } from "./contract.ts";
import { type Check, checkFrom } from "./result.ts";

/** No further request is begun after this long. */
const LOAD_SECONDS = 10;

/** Each of `concurrency` clients sends its next GET as soon as the last is answered. */
export async function runLoad(app: App, { path, requests, concurrency, p95_ms }: Load): Promise<Check> {
  const times = [] as number[];
  const errors = [] as string[];
  const began = performance.now();
  let sent = 0;
  const client = async (): Promise<void> => {
    while (sent < requests && performance.now() - began < LOAD_SECONDS * 1000) {
      sent++;
      const start = performance.now();
      const answer = await app.ask(path);
      times.push(performance.now() - start);
      if (typeof answer === "string") errors.push(answer);
      else if (answer.status >= 300) errors.push(`it answered ${answer.status}`);
    }
  };
  await Promise.all(Array.from({ length: concurrency }, client));

  times.sort((a, b) => a - b);
  const percentile = (share: number): number => times[Math.ceil(share * times.length) - 1] ?? 0;
  const ms = (share: number): string => `${percentile(share).toFixed(1)} ms`;
  const rate = Math.round((1000 * sent) / (performance.now() - began));
  const cut = sent < requests ? ` (of ${requests}: stopped after ${LOAD_SECONDS} s)` : "";
  const figures = `${count(sent, "request")}${cut}, ${rate} a second; median ${ms(0.5)}, p95 ${ms(0.95)}, slowest ${ms(1)}`;
  const faults = [...Map.groupBy(errors, (error) => error)].map(([error, all]) => `${all.length} of ${sent}: ${error}`);
  if (p95_ms !== undefined && percentile(0.95) > p95_ms) faults.push(`p95 is over the limit of ${p95_ms} ms`);
  return checkFrom(
    "load",
    `GET ${path}, ${concurrency} at a time`,
    faults.length > 0 ? [...faults, figures] : [],
    figures,
  );
}
