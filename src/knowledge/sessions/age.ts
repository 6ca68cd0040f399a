import { count } from "../../base/text.ts";
import { DAY_MS, HOUR_MS } from "../../base/time.ts";

const MINUTE_MS = 60_000;

/** A length of time as a person would round it. */
export function spanOf(milliseconds: number): string {
  if (milliseconds < MINUTE_MS) return "moments";
  if (milliseconds < 2 * HOUR_MS) return count(Math.round(milliseconds / MINUTE_MS), "minute");
  if (milliseconds < 2 * DAY_MS) return count(Math.round(milliseconds / HOUR_MS), "hour");
  return count(Math.round(milliseconds / DAY_MS), "day");
}

export function ago(time: number): string {
  return `${spanOf(Date.now() - time)} ago`;
}
