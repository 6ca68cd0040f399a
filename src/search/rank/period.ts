import { DAY_MS } from "../../base/time.ts";
import { fromWallClock, toWallClock } from "../../base/zone.ts";

/** The time that a query names, in milliseconds since 1970. */
export interface Period {
  from: number;
  to: number;
  /** It names a month or a day but no year, so earlier years fit too. */
  isYearly?: boolean;
  /** The query without the words that name it. */
  rest: string;
}

const MONTHS = "january february march april may june july august september october november december".split(" ");
const WEEKDAYS = "sunday monday tuesday wednesday thursday friday saturday".split(" ");
const NUMBERS = "a two three four five six seven eight nine ten".split(" ");
const UNIT_DAYS: Record<string, number> = { day: 1, week: 7, month: 30, year: 365 };

const MONTH = `(?<month>${MONTHS.map((name) => `${name}|${name.slice(0, 3)}`).join("|")}|sept)\\.?`;
const DAY = "(?<day>[0-2]?\\d|3[01])(?:st|nd|rd|th)?";
const YEAR = "(?<year>(?:19|20)\\d\\d)";
const UNIT = "(?<unit>day|week|month|year)s?";
const AMOUNT = `(?<amount>\\d{1,3}|one|few|${NUMBERS.join("|")})`;

type Parts = Record<string, string | undefined>;
/** Turns a matched phrase into a period. It works in wall-clock time, where every day has 24 hours. */
type PhraseReader = (parts: Parts, today: Date) => Omit<Period, "rest">;

/** The more exact forms come first. A month or a year alone needs a word before it, as "may" and "2048" are no dates. */
const FORMS: [string, PhraseReader][] = [
  [`${YEAR}-(?<month>0[1-9]|1[0-2])(?:-${DAY})?`, onCalendar],
  [`${DAY} (?!may [a-z])(?:of )?${MONTH}(?:,? ${YEAR})?`, onCalendar],
  [`${MONTH} ${DAY}(?:, ?| )${YEAR}`, onCalendar],
  [`${MONTH},? (?:of )?${YEAR}`, onCalendar],
  [`${MONTH} ${DAY}`, onCalendar],
  [`(?:in|during|last|this|early|late|mid|of) ${MONTH}`, onCalendar],
  [`(?:in|during|of) ${YEAR}`, onCalendar],
  ["today|this morning|tonight", (_, today) => daysBack(today, 0, 0)],
  ["yesterday|last night", (_, today) => daysBack(today, 1, 1)],
  [`(?:last|on) (?<weekday>${WEEKDAYS.join("|")})`, lastWeekday],
  [`${AMOUNT} ${UNIT} ago`, ago],
  [`(?:last|past) ${AMOUNT} ${UNIT}`, (parts, today) => daysBack(today, daysIn(parts), 0)],
  [`(?:this|past) ${UNIT}`, (parts, today) => daysBack(today, daysIn(parts), 0)],
  [`last ${UNIT}`, lastUnit],
];
const MAY_NAME_A_TIME = new RegExp(
  `\\d|day|night|morning|week|month|year|${MONTHS.map((name) => name.slice(0, 3)).join("|")}`,
  "i",
);
let patterns: RegExp[] | undefined;

/** The period that a text names, if any. It knows English only, and reads dates in the caller's time zone. */
export function periodIn(text: string, now: number = Date.now()): Period | undefined {
  if (!MAY_NAME_A_TIME.test(text)) return undefined;
  patterns ??= FORMS.map(([form]) => new RegExp(`(?<![\\w.-])(?:${form})\\b`, "i"));
  for (const [index, [, read]] of FORMS.entries()) {
    const match = patterns[index]?.exec(text.toLowerCase());
    if (!match) continue;
    const today = new Date(Math.floor(toWallClock(now) / DAY_MS) * DAY_MS);
    const { from, to, isYearly } = read(match.groups ?? {}, today);
    const rest = text.toLowerCase().replace(match[0], " ");
    return { from: fromWallClock(from), to: fromWallClock(to), isYearly, rest };
  }
  return undefined;
}

function onCalendar({ year, month, day }: Parts, today: Date): Omit<Period, "rest"> {
  const index = month ? (Number(month) || MONTHS.findIndex((name) => name.startsWith(month)) + 1) - 1 : 0;
  const start = (inYear: number): number => Date.UTC(inYear, index, Number(day ?? 1));
  const inYear = year ? Number(year) : today.getUTCFullYear() - Number(start(today.getUTCFullYear()) > +today);
  const to = day ? Date.UTC(inYear, index, Number(day) + 1) : Date.UTC(inYear, month ? index + 1 : 12);
  return { from: start(inYear), to, isYearly: !year };
}

function daysIn({ amount = "a", unit = "" }: Parts): number {
  const number = Number(amount) || (amount === "few" ? 3 : NUMBERS.indexOf(amount) + 1 || 1);
  return number * (UNIT_DAYS[unit] ?? 1);
}

function daysBack(today: Date, earliest: number, latest: number): Omit<Period, "rest"> {
  return { from: +today - earliest * DAY_MS, to: +today - (latest - 1) * DAY_MS };
}

function lastWeekday({ weekday = "" }: Parts, today: Date): Omit<Period, "rest"> {
  const days = (today.getUTCDay() - WEEKDAYS.indexOf(weekday) + 7) % 7 || 7;
  return daysBack(today, days, days);
}

function ago(parts: Parts, today: Date): Omit<Period, "rest"> {
  const leeway = Math.floor(daysIn({ unit: parts.unit }) / 2);
  return daysBack(today, daysIn(parts) + leeway, daysIn(parts) - leeway);
}

/** "Last week" may mean the previous calendar week or the past seven days, so it covers both. Likewise other units. */
function lastUnit({ unit }: Parts, today: Date): Omit<Period, "rest"> {
  if (unit === "week") return daysBack(today, 7 + ((today.getUTCDay() + 6) % 7), 1);
  if (unit === "day") return daysBack(today, 1, 0);
  const from =
    unit === "year"
      ? Date.UTC(today.getUTCFullYear() - 1, 0)
      : Date.UTC(today.getUTCFullYear(), today.getUTCMonth() - 1);
  return { from, to: +today - (daysIn({ unit }) * DAY_MS) / 4 };
}
