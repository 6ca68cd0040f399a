import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { boundedLines } from "../../src/base/lines.ts";
import { isoTime, parseUtcTime } from "../../src/base/time.ts";

test.each([
  ...[
    "2026-03-04T05:06:00Z",
    "2026-03-04 05:06",
    "2026/3/4 5:06:00",
    "2026-03-04T07:36:00+0230",
    "2026-03-04 00:06:00.000-05",
  ],
  ...["March 4, 2026 05:06", "Wed, 04 Mar 2026 05:06:00 GMT", 1772600760, "1772600760000"],
  ...["202603040506", "20260304050600", "20260304T050600Z", "2026-03-04 5:06 AM", "2026-03-04, 5:06 a.m."],
  ...[
    "Wednesday, March 4th 2026, 5:06:00 am",
    "4th of March 2026 at 5:06",
    "2026-03-04 Wed 05:06",
    "2026年3月4日 5:06",
  ],
  ...["March 4, 2026 5:06\u202fAM", "2026-03-03 11:06 PM -06:00"],
])("%s is the same moment", (given) => {
  expect(isoTime(parseUtcTime(given))).toBe("2026-03-04T05:06:00.000Z");
});

test.each([
  ["20260304", "2026-03-04T00:00"],
  ["25/03/2026", "2026-03-25T00:00"],
  ["3/25/2026 12:30 AM", "2026-03-25T00:30"],
  ["25.3.2026 12:30 pm", "2026-03-25T12:30"],
  ["03-03-2026", "2026-03-03T00:00"],
  ["March 4, 2026 3pm", "2026-03-04T15:00"],
  ["Mar 31st, 2026", "2026-03-31T00:00"],
  ["1 March 2026 10:30:31", "2026-03-01T10:30"],
])("%s is %s", (given, time) => {
  expect(isoTime(parseUtcTime(given))).toStartWith(time);
});

test.each([
  ...["2026-02-30", "03/04/2026", "soon", "12", "", "25/03/26", "25/13/2026", "31 April 2026", "20261304"],
  ...["2026-03-04 15:30 AM", "Monday", "marketing 2026"],
])("%j is refused rather than guessed", (given) => {
  expect(() => parseUtcTime(given)).toThrow("Write it as");
});

test("lines are the same however the stream is cut, and only long ones are left out", async () => {
  const line = fc.stringMatching(/^[a-zé]{1,12}$/);
  await fc.assert(
    fc.asyncProperty(fc.array(line), fc.integer({ min: 1, max: 30 }), async (lines, step) => {
      const bytes = Buffer.from(lines.join("\n"));
      async function* chunks() {
        for (let at = 0; at < bytes.length; at += step) yield bytes.subarray(at, at + step);
      }
      const read = await Array.fromAsync(boundedLines(chunks(), 8), (each) =>
        "head" in each ? null : each.toString(),
      );
      expect(read).toEqual(lines.map((each) => (Buffer.byteLength(each) > 8 ? null : each)));
    }),
    { seed: 1 },
  );
});
