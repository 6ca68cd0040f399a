import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { mergeTexts } from "../../src/store/entries/rebase.ts";
import { project } from "../claims/project.ts";

const TEXT = "We deploy on Mondays. Staging comes first.";

test("revise merges with what was changed after its revision", async () => {
  const box = await project();
  const id = await box.save(TEXT, "--tag", "ops", "--tag", "old");
  expect((await box.run(["get", id])).stdout).toContain("revision: 1");
  await box.json(["revise", id, TEXT.replace("Mondays", "Fridays"), "--tag", "ops", "--importance", "5"]);

  const mine = [`${TEXT} Ask in chat.`, "--tag", "ops", "--tag", "old", "--tag", "new", "--importance", "3"];
  expect(await box.json(["revise", id, ...mine, "--revision", "1"])).toMatchObject({ merged: true, revision: 3 });
  expect(await box.json(["get", id])).toMatchObject({
    text: "We deploy on Fridays. Staging comes first. Ask in chat.",
    tags: ["ops", "new"],
    importance: 5,
  });
});

test("revise refuses a clash with the present text, which an agent gets as data", async () => {
  const box = await project();
  const id = await box.save(TEXT);
  const present = TEXT.replace("Mondays", "Fridays");
  await box.json(["revise", id, present, "--importance", "5"]);
  for (const args of [
    ["revise", id, TEXT.replace("Mondays", "Sundays"), "--revision", "1"],
    ["revise", id, "--importance", "1", "--revision", "1"],
    ["revise", id, "--confirm", "--revision", "1"],
    ["revise", id, "Anything.", "--revision", "9"],
    ["confirm", id, "--revision", "1"],
  ]) {
    const stderr = expect.stringContaining(`revision 2, which says:\n${present}`);
    expect(await box.run(args)).toMatchObject({ code: 1, stderr });
  }

  const { call } = await box.mcp();
  const refused = await call("revise", { id, text: "We never deploy.", revision: 1 });
  expect(refused).toEqual({ isError: true, text: expect.stringContaining(`${present}\n</moorline-memory>`) });
  expect((await call("get", { id })).text).toContain("revision: 2");
  expect((await call("revise", { id, text: "We never deploy.", revision: 2 })).isError).toBe(false);
});

test("edits that race from one revision all land", async () => {
  const box = await project();
  const lines = [1, 2, 3, 4, 5, 6].map((step) => `Step ${step} of \`backoff\` is open`);
  const id = await box.save(lines.join("\n"));
  const closing = (line: string) => lines.join("\n").replace(line, line.replace("open", "done"));
  await Promise.all(lines.map((line) => box.json(["revise", id, closing(line), "--revision", "1"])));
  expect((await box.json(["get", id])).text).toBe(lines.join("\n").replaceAll("open", "done"));
});

test("edits of different sentences merge, and edits of the same one do not", () => {
  const separators = fc.array(fc.constantFrom(" ", "\n", "\n\n"), { minLength: 2, maxLength: 12 });
  const property = fc.property(separators, fc.nat(), fc.nat(), (gaps, left, right) => {
    const write = (words: Record<number, string>) =>
      gaps.map((gap, index) => `${index > 0 ? gap : ""}Point ${index} is ${words[index] ?? "old"}.`).join("");
    const mine = { [left % gaps.length]: "mine" };
    const theirs = { [right % gaps.length]: "theirs" };
    const isClash = left % gaps.length === right % gaps.length;
    expect(mergeTexts(write({}), write(mine), write(theirs))).toBe(isClash ? undefined : write({ ...mine, ...theirs }));
  });
  fc.assert(property, { seed: 11, numRuns: 500 });
});
