import { expect, test } from "bun:test";
import { promptDeadline } from "../../src/search/inject/injection.ts";

test.each([
  ["on an idle machine", 150, 25, 135],
  ["with a quarter of a core", 150, 120, 585],
  ["with hardly any", 150, 900, 1485],
  ["with a long budget", 5000, 900, 4985],
])("the prompt's deadline %s", (_, prompt_budget_ms, elapsedMs, deadline) => {
  expect(promptDeadline({ prompt_budget_ms }, elapsedMs, { user: 20_000, system: 10_000 })).toBe(deadline);
});
