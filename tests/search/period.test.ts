import { expect, test } from "bun:test";
import { inZone } from "../../src/base/caller-zone.ts";
import { periodIn } from "../../src/search/rank/period.ts";

const ZONE = "Pacific/Auckland";
/** A Wednesday. */
const NOW = Date.parse("2026-06-17T03:00Z");
const day = (time: number) => new Date(time).toLocaleDateString("sv", { timeZone: ZONE });

test.each([
  ["what broke yesterday?", "2026-06-16", "2026-06-16"],
  ["last week", "2026-06-08", "2026-06-16"],
  ["in the past 3 days", "2026-06-14", "2026-06-17"],
  ["two weeks ago", "2026-05-31", "2026-06-06"],
  ["last Friday", "2026-06-12", "2026-06-12"],
  ["in March", "2026-03-01", "2026-03-31"],
  ["in November", "2025-11-01", "2025-11-30"],
  ["Sept 2024", "2024-09-01", "2024-09-30"],
  ["on 3rd of May, 2023", "2023-05-03", "2023-05-03"],
  ["May 3, 2023", "2023-05-03", "2023-05-03"],
  ["May 3 2023", "2023-05-03", "2023-05-03"],
  ["since 2025-02-28", "2025-02-28", "2025-02-28"],
  ["during 2022", "2022-01-01", "2022-12-31"],
])("%s runs from %s to %s", (text, first, last) => {
  const { from, to } = inZone(ZONE, () => periodIn(text, NOW));
  expect([day(from), day(to - 1)]).toEqual([first, last]);
});

test.each([
  "may I merge?",
  "a 2048 bit key",
  "in decimal",
  "the last weekly report",
  "v2.1 march order",
  "step 3 may fail",
  "CVE-2024-11",
  "2024-19-45",
])("%s names no time", (text) => expect(periodIn(text, NOW)).toBeUndefined());
