import { expect, setSystemTime, test } from "bun:test";
import * as fc from "fast-check";
import { inZone } from "../../src/base/caller-zone.ts";
import {
  endOf,
  HOUR_MS,
  isoTime,
  localDay,
  localMinute,
  localMinuteWithZone,
  parseTime,
  parseUtcTime,
} from "../../src/base/time.ts";
import { periodIn } from "../../src/search/rank/period.ts";

const AUCKLAND = "Pacific/Auckland";
const LOS_ANGELES = "America/Los_Angeles";
/** Santiago's clocks change at midnight, and Lord Howe's by half an hour. */
const ZONES = [AUCKLAND, LOS_ANGELES, "Asia/Kolkata", "America/Santiago", "Australia/Lord_Howe", "UTC"];

test.each([
  [AUCKLAND, "2026-03-31", "2026-03-30T11:00"],
  [AUCKLAND, "2026-06-30", "2026-06-29T12:00"],
  [AUCKLAND, "31-Mar-2026", "2026-03-30T11:00"],
  [AUCKLAND, "2026-03-31T14:00Z", "2026-03-31T14:00"],
  [AUCKLAND, "March 31, 2026 14:00 +05:30", "2026-03-31T08:30"],
  [AUCKLAND, "Tue, 31 Mar 2026 14:00:00 -0700", "2026-03-31T21:00"],
  [AUCKLAND, "1772600760", "2026-03-04T05:06"],
  ["Asia/Kolkata", "31 March 2026 2:00 pm", "2026-03-31T08:30"],
  [LOS_ANGELES, "2026-03-08 02:30", "2026-03-08T10:30"],
  [LOS_ANGELES, "2026-11-01 01:30", "2026-11-01T08:30"],
  ["/usr/share/zoneinfo/Asia/Kolkata", "2026-03-31", "2026-03-30T18:30"],
  ["JST-9", "2026-03-31", "2026-03-30T15:00"],
  ["UTC+5", "2026-03-31", "2026-03-31T05:00"],
  ["Nowhere/Special", "2026-03-31", "2026-03-31T00:00"],
  ["", "2026-03-31", "2026-03-31T00:00"],
])("in %j, %s is %s UTC", (zone, given, utc) => {
  expect(isoTime(inZone(zone, () => parseTime(given)))).toBe(`${utc}:00.000Z`);
});

test.each([
  [LOS_ANGELES, "2026-03-08", 23],
  [LOS_ANGELES, "1 November 2026", 25],
  [LOS_ANGELES, "March 2026", 31 * 24 - 1],
  [AUCKLAND, "2026/4/5", 25],
  ["America/Santiago", "2026-09-06", 23],
])("in %s, %s has %d hours", (zone, given, hours) => {
  expect(inZone(zone, () => endOf(given) - parseTime(given))).toBe(hours * HOUR_MS);
});

test.each([
  ["yesterday", "2026-03-08T08:00", "2026-03-09T07:00"],
  ["today", "2026-03-09T07:00", "2026-03-10T07:00"],
  ["in the past 3 days", "2026-03-06T08:00", "2026-03-10T07:00"],
  ["in March", "2026-03-01T08:00", "2026-04-01T07:00"],
])("on the evening after the clocks change, %s runs from %s to %s UTC", (text, first, last) => {
  const { from, to } = inZone(LOS_ANGELES, () => periodIn(text, Date.parse("2026-03-10T04:00Z")));
  expect([from, to]).toEqual([Date.parse(`${first}Z`), Date.parse(`${last}Z`)]);
});

test("today and yesterday are days of the caller's calendar", () => {
  setSystemTime(new Date("2026-03-10T04:00Z"));
  try {
    const times = inZone(LOS_ANGELES, () => [parseTime("yesterday"), parseTime("Today"), endOf("today")]);
    expect(times).toEqual(["03-08T08", "03-09T07", "03-10T07"].map((hour) => Date.parse(`2026-${hour}:00Z`)));
  } finally {
    setSystemTime();
  }
});

test("what is shown can be typed back, in any zone and around any change of the clocks", () => {
  const MINUTE_MS = 60_000;
  const minutes = (from: string, to: string) =>
    fc.integer({ min: Date.parse(from) / MINUTE_MS, max: Date.parse(to) / MINUTE_MS });
  const changes = ["03-08T10", "11-01T09", "04-04T14", "09-26T14", "04-05T03", "09-06T04", "04-04T15"];
  const nearChange = fc
    .tuple(fc.constantFrom(...changes), fc.integer({ min: -120, max: 120 }))
    .map(([change, away]) => Date.parse(`2026-${change}:00Z`) / MINUTE_MS + away);
  const times = fc.oneof(minutes("1990-01-01", "2037-01-01"), nearChange).map((minute) => minute * MINUTE_MS);
  const zones = fc.constantFrom(...ZONES);
  fc.assert(
    fc.property(zones, zones, times, (timeZone, elsewhere, time) => {
      const withZone = inZone(timeZone, () => localMinuteWithZone(time));
      expect(inZone(elsewhere, () => parseTime(withZone))).toBe(time);
      inZone(timeZone, () => {
        const minute = localMinute(time);
        expect(minute).toBe(new Date(time).toLocaleString("sv", { timeZone }).slice(0, 16));
        expect(localMinute(parseTime(minute))).toBe(minute);
        expect(parseUtcTime(minute)).toBe(Date.parse(`${minute}Z`));
        const day = localDay(time);
        const edges = [parseTime(day) - 1, parseTime(day), endOf(day) - 1, endOf(day)];
        expect(edges.map((edge) => localDay(edge) === day)).toEqual([false, true, true, false]);
        expect(parseTime(day) <= time && time < endOf(day)).toBe(true);
      });
    }),
    { seed: 18, numRuns: 1500 },
  );
});

test("callers who are served at once each keep their zone", async () => {
  const later = async () => {
    await Bun.sleep(1);
    return localDay("2026-03-31T20:00Z");
  };
  expect(await Promise.all([inZone(AUCKLAND, later), inZone(LOS_ANGELES, later)])).toEqual([
    "2026-04-01",
    "2026-03-31",
  ]);
});
