import { UsageError } from "./errors.ts";
import { fromWallClock, toWallClock } from "./zone.ts";

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

const UNIT_MS: Record<string, number> = { h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS };
const YEAR_FIRST =
  /^(\d{4})[-/._](\d\d?)[-/._](\d\d?)(?:[T ,]+(\d\d?):(\d\d)(?::(\d\d)([.,]\d+)?)? ?(?:([AP])M ?)?(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?)?$/i;
/** `20260304`, `202603041530` or `20260304T153000Z`. As milliseconds, twelve such digits would be a day in 1976. */
const COMPACT = /^((?:19|20)\d\d)(\d\d)(\d\d)(?:[T _-]?(\d\d)(\d\d)(\d\d)?(Z)?)?$/i;
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})\b/;
const WEEKDAY = /(?:^|,? )\(?(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b[),.]?/i;
const MAX_CHARS = 100;
/** `Date.parse` takes any word that starts like a month, such as "marketing". */
const NAMES_MONTH_AND_YEAR =
  /^(?=.*\b(jan(uary?)?|feb(ruary?)?|mar(ch)?|apr(il)?|may|jun[ei]?|jul[yi]?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?)(?![a-z]))(?=.*\b\d{4}\b)/i;
/** The end of `31-Mar-2026` is no offset. */
const NAMES_ZONE = /\b(UTC|GMT|[ECMP][SD]T)\b|\dZ$|(\s|:\d\d)[+-]\d\d:?\d\d\b/i;

interface ParsedTime {
  /** An instant. With `isWallClock`, it is instead a clock reading that came with no zone. */
  time: number;
  isWallClock?: boolean;
  /** What a date with no time of day stands for. */
  span?: "day" | "month";
}

/** Milliseconds since 1970 for what a person typed: a date or a time in their zone, an epoch number or an age (`7d`). */
export function parseTime(given: string | number): number {
  const { time, isWallClock } = read(given);
  return isWallClock ? fromWallClock(time) : time;
}

/** Like `parseTime`, but takes a time with no zone as UTC, so that shared data means the same on every machine. */
export function parseUtcTime(given: string | number): number {
  return read(given).time;
}

/** The first moment after a date or a time. "Until 31 March" includes that day, whether it has 23 hours or 25. */
export function endOf(given: string): number {
  const { time, isWallClock, span } = read(given);
  if (!span) return parseTime(given) + 1;
  const start = new Date(time);
  const end = span === "day" ? time + DAY_MS : start.setUTCMonth(start.getUTCMonth() + 1);
  return isWallClock ? fromWallClock(end) : end;
}

/** For JSON and for files that programs read. */
export function isoTime(time: number): string {
  return new Date(time).toISOString();
}

/** `2026-03-31`, in the reader's zone. Like the next two, it takes milliseconds or an `isoTime`. */
export function localDay(time: number | string): string {
  return localMinute(time).slice(0, 10);
}

/** `2026-03-31 14:00` */
export function localMinute(time: number | string): string {
  return isoTime(toWallClock(+new Date(time)))
    .slice(0, 16)
    .replace("T", " ");
}

/** `2026-03-31 14:00 +13:00`, which means the same to a reader in another zone. */
export function localMinuteWithZone(time: number | string): string {
  const offset = toWallClock(+new Date(time)) - +new Date(time);
  const zone = offset === 0 ? "UTC" : (offset < 0 ? "-" : "+") + isoTime(Math.abs(offset)).slice(11, 16);
  return `${localMinute(time)} ${zone}`;
}

function read(given: string | number): ParsedTime {
  const reading = readText(String(given).trim());
  if (!Number.isNaN(new Date(reading.time).getTime())) return { ...reading, time: Math.round(reading.time) };
  const cause = isAmbiguousDate(String(given)) ? "could put the day or the month first" : "is not a date";
  throw new UsageError(`${JSON.stringify(given)} ${cause}. Write it as 2026-03-31 or 2026-03-31T14:00.`);
}

/** True of `03/04/2026`, and of `25/03/26`, where even the year could be first. */
export function isAmbiguousDate(text: string): boolean {
  const [, first, second, year = ""] = /^(\d\d?)[-/.](\d\d?)[-/.](\d\d|\d{4})\b/.exec(text) ?? [];
  return year.length === 2 || (Number(first) <= 12 && Number(second) <= 12 && Number(first) !== Number(second));
}

/** Rewrites the other ways in which people and note apps spell a date, to one that `readText` knows. */
function respelled(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replace(WEEKDAY, "")
    .trim()
    .replace(COMPACT, (_, year, month, day, hour, minute, second = "00", zone = "") =>
      hour ? `${year}-${month}-${day} ${hour}:${minute}:${second}${zone}` : `${year}-${month}-${day}`,
    )
    .replace(YEAR_LAST, (date, first, second, year) => {
      if (isAmbiguousDate(date)) return date;
      return Number(first) > 12 ? `${year}-${second}-${first}` : `${year}-${first}-${second}`;
    })
    .replace(/^(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일] ?/, "$1-$2-$3 ")
    .replace(/(?<=\d)(?:st|nd|rd|th)\b(?: of\b)?| (?:at|-)(?= \d)/gi, "")
    .replace(/ (\d\d?)((?::\d\d){0,2}) ?([ap])\.?m\b\.?/i, (_, hour, rest, half) => ` ${hour}${rest || ":00"} ${half}m`)
    .trim();
}

function readText(given: string): ParsedTime {
  if (given.length > MAX_CHARS) return { time: Number.NaN };
  const text = respelled(given);
  // Seconds stay below 1e11 until the year 5138, and milliseconds have been above it since 1973.
  if (/^\d{9,13}(\.\d+)?$/.test(text)) return { time: Number(text) < 1e11 ? Number(text) * 1000 : Number(text) };
  const [, amount, unit = ""] = /^(\d+)([hdw])$/.exec(text) ?? [];
  if (amount) return { time: Date.now() - Number(amount) * (UNIT_MS[unit] ?? Number.NaN) };
  const daysAgo = ["today", "yesterday"].indexOf(text.toLowerCase());
  if (daysAgo >= 0) {
    return { time: Date.parse(localDay(Date.now())) - daysAgo * DAY_MS, isWallClock: true, span: "day" };
  }
  const parts = YEAR_FIRST.exec(text);
  if (parts) return { time: fromParts(parts), isWallClock: !parts[9], span: parts[4] ? undefined : "day" };
  if (!NAMES_MONTH_AND_YEAR.test(text)) return { time: Number.NaN };
  const isWallClock = !NAMES_ZONE.test(text);
  const span = /\d:\d/.test(text) ? undefined : /\b\d\d?(?!\d)/.test(text) ? "day" : "month";
  const time = Date.parse(isWallClock ? `${text} UTC` : text);
  // Date.parse rolls 31 April over into May.
  const hasRolledOver = isWallClock && /(?<![\d:.])(29|30|31)(?![\d:])/.test(text) && new Date(time).getUTCDate() < 29;
  return { time: hasRolledOver ? Number.NaN : time, isWallClock, span };
}

function fromParts(parts: RegExpExecArray): number {
  const [, year, month, day, clockHour, minute, second, fraction = "", half, zone = "Z"] = parts;
  const isAfternoon = half?.toLowerCase() === "p";
  if (half && Number(clockHour) > (isAfternoon ? 23 : 12)) return Number.NaN;
  const hour = half ? String((Number(clockHour) % 12) + (isAfternoon ? 12 : 0)) : clockHour;
  const two = (digits = "0"): string => digits.padStart(2, "0");
  const date = `${year}-${two(month)}-${two(day)}`;
  // Date.parse would roll 30 February over into March.
  if (new Date(date).getUTCDate() !== Number(day)) return Number.NaN;
  const offset = /^[+-]/.test(zone) ? `${zone.slice(0, 3)}:${two(zone.slice(3).replace(":", ""))}` : "Z";
  return Date.parse(`${date}T${two(hour)}:${two(minute)}:${two(second)}${fraction.replace(",", ".")}${offset}`);
}
