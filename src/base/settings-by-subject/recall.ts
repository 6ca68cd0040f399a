import { amount } from "./kinds.ts";

export const RECALL_SETTINGS = {
  prompt_budget_ms: amount(150, [20, 10_000], "The time that the prompt hook may take."),
  prompt_excerpts: amount(3, [0, 10], "How many excerpts a prompt may bring. 0 turns them off."),
  prompt_excerpt_chars: amount(300, [120, 800], "The length of each excerpt, with its id and verdict."),
  prompt_threshold: amount(0.5, [0, 1], "How relevant an entry must be for a prompt to bring it. Higher brings less."),
  context_tokens: amount(2000, [50, 1_000_000], "The budget of `context` and `compact` when none is given."),
};
