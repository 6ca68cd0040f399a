import { UsageError } from "./errors.ts";

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

const UNIT_MS: Record<string, number> = { h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS };
const YEAR_FIRST =
  /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]+(\d\d?):(\d\d)(?::(\d\d)([.,]\d+)?)? ?(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?)?$/i;
const NAMES_MONTH_AND_YEAR = /^(?=.*\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))(?=.*\b\d{4}\b)/i;
const NAMES_ZONE = /(\b(UTC|GMT|[ECMP][SD]T)\b|\dZ$|[+-]\d{4}$)/i;

/** Milliseconds since 1970 for a date, an epoch number or an age such as `7d`. A time with no zone is UTC. */
export function parseTime(given: string | number): number {
  const time = readTime(String(given).trim());
  if (!Number.isNaN(new Date(time).getTime())) return Math.round(time);
  const cause = /^\d\d?[-/.]\d\d?[-/.]\d{2,4}\b/.test(String(given))
    ? "could put the day or the month first"
    : "is not a date";
  throw new UsageError(`${JSON.stringify(given)} ${cause}. Write it as 2026-03-31 or 2026-03-31T14:00:00Z.`);
}

function readTime(text: string): number {
  // Seconds stay below 1e11 until the year 5138, and milliseconds have been above it since 1973.
  if (/^\d{9,13}(\.\d+)?$/.test(text)) return Number(text) < 1e11 ? Number(text) * 1000 : Number(text);
  const [, amount, unit = ""] = /^(\d+)([hdw])$/.exec(text) ?? [];
  if (amount) return Date.now() - Number(amount) * (UNIT_MS[unit] ?? Number.NaN);
  const parts = YEAR_FIRST.exec(text);
  if (parts) return fromParts(parts);
  if (!NAMES_MONTH_AND_YEAR.test(text)) return Number.NaN;
  return Date.parse(NAMES_ZONE.test(text) ? text : `${text} UTC`);
}

function fromParts([, year, month, day, hour, minute, second, fraction = "", zone = "Z"]: RegExpExecArray): number {
  const two = (digits = "0"): string => digits.padStart(2, "0");
  const date = `${year}-${two(month)}-${two(day)}`;
  // Date.parse would roll 30 February over into March.
  if (new Date(date).getUTCDate() !== Number(day)) return Number.NaN;
  const offset = /^[+-]/.test(zone) ? `${zone.slice(0, 3)}:${two(zone.slice(3).replace(":", ""))}` : "Z";
  return Date.parse(`${date}T${two(hour)}:${two(minute)}:${two(second)}${fraction.replace(",", ".")}${offset}`);
}

export function isoTime(time: number): string {
  return new Date(time).toISOString();
}
