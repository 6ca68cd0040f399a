import { expect, test } from "bun:test";
import MANUAL from "../../docs/internals/protocol.md" with { type: "text" };
import { CAUSES, GROUPS, OWNERS, TRANSITIONS } from "../../src/extras/collab/machine.ts";
import { FIELDS } from "../../src/extras/collab/payload.ts";

/** The rows of the table whose first heading is this. */
function table(heading: string) {
  const lines = MANUAL.split("\n\n").find((block) => block.startsWith(`| ${heading} |`));
  const cellsOf = (line: string) => line.replaceAll("`", "").split("|").slice(1, -1);
  return lines
    .split("\n")
    .slice(2)
    .map((line) => cellsOf(line).map((cell) => cell.trim()));
}

test("the manual's tables are the state machine's", () => {
  const groupOf = (phase) => Object.keys(GROUPS).find((group) => GROUPS[group].includes(phase)) ?? "";
  expect(table("Group")).toEqual(Object.entries(OWNERS).map(([phase, owner]) => [groupOf(phase), phase, owner]));
  expect(table("From")).toEqual(
    TRANSITIONS.map(({ from, topic, by, when = "", to }) => [from.join(", "), topic, by, when, to]),
  );
  expect(table("Topic").map((cells) => cells.slice(0, 3))).toEqual(
    Object.entries(FIELDS).map(([topic, { needs, takes = [] }]) => [topic, needs.join(", "), takes.join(", ")]),
  );
  expect(table("Cause").flatMap(([causes]) => causes.split(", "))).toEqual([...CAUSES]);
});
