import { expect, test } from "bun:test";
import { parseTasks } from "../../src/extras/collab/text.ts";

const TWO_TASKS = [
  { id: 1, title: "Refund", criteria: ["Part", "Whole"] },
  { id: 2, title: "Notify", criteria: ["By mail"] },
];

test.each([
  ["bold titles", "1. Refund\n- Part\n- Whole\n**2. Notify**\n- By mail"],
  ["bold numbers", "**1.** Refund\n- Part\n- Whole\n**Task 2:** Notify\n- By mail"],
  ["headings for titles", "## Task 1: Refund\n- Part\n- Whole\n## Task 2: Notify\n- By mail"],
  ["sections and rules", "# Tasks\n## Server\n1. Refund\n- Part\n- Whole\n\n---\n## Mail\n2. Notify\n- By mail"],
  ["numbered criteria", "1. Refund\n   1. Part\n   2. Whole\n2. Notify\n\t1. By mail"],
  ["an indent throughout", "1. Refund\n    - Part\n    - Whole\n  2. Notify\n    - By mail"],
  ["pasted bullets", "1. Refund\n• Part\n• Whole\n2. Notify\n• By mail"],
])("a task list with %s keeps its tasks apart", (_form, text) => expect(parseTasks(text)).toEqual(TWO_TASKS));
