import { expect, test } from "bun:test";
import { Pace } from "../../src/base/pace.ts";
import { loadSettings } from "../../src/base/settings.ts";
import { openStore } from "../../src/store/db/store.ts";
import { backfill } from "../../src/transfer/backfill/backfill.ts";
import { tempFolder } from "../support/temp.ts";
import { ClaudeTranscript } from "../support/transcripts.ts";

test("long work gives its rate and the time left, once those can be told", () => {
  const pace = new Pace(String);
  expect(pace.after(50, 100, 300)).toBe("");
  expect(pace.after(0, 100, 5000)).toBe("");
  expect(pace.after(247, 1000, 2000)).toBe(", 120 a second, about 9 s to go");
  expect(pace.after(40, 6000, 2000)).toBe(", 20 a second, about 5 min to go");
});

test("the rate shows before the first message is stored, and the count rises, while one large transcript is read", async () => {
  const env = { HOME: tempFolder() };
  const talk = new ClaudeTranscript({ cwd: tempFolder() });
  for (let turn = 0; turn < 600; turn++) talk.user(`Step ${turn}.`).assistant("It went as planned. ".repeat(250));
  talk.save(env.HOME);
  const settings = loadSettings(env);
  using store = openStore(settings.home, "write");
  const counts = new Set();
  const shown: string[] = [];
  const onProgress = async (message: string) => {
    counts.add(/([\d,]+) message/.exec(message)?.[1]);
    // No rate is given in the first second.
    if (shown.push(message) === 1) await Bun.sleep(1100);
  };
  await backfill({ client: "claude", store, settings, env, onProgress });
  expect(shown[1]).toMatch(/ 0 messages, .* a second/);
  expect(shown.slice(1).filter((message) => !message.endsWith("to go"))).toEqual([]);
  expect(counts.size).toBeGreaterThan(2);
  expect([...counts].at(-1)).toBe("1,200");
});
