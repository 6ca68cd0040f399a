import { z } from "zod";
import { LEAST, RESERVED_OUTPUT_TOKENS } from "../../search/recall/budget.ts";

const atLeast = (least: number, description: string): z.ZodOptional<z.ZodInt> =>
  z.int().min(least, `must be at least ${least}`).optional().describe(description);

export const BUDGET_INPUT = {
  budget: atLeast(LEAST.tokens, "The most tokens, counted as 4 bytes each. The default is the context_tokens setting."),
  chars: atLeast(LEAST.characters, "The most characters."),
  window: atLeast(LEAST.tokens, "A model's window in tokens. The budget is what the reserves leave of it."),
  reserve_prompt: atLeast(0, "Tokens of the window that the prompt takes."),
  reserve_output: atLeast(0, `Tokens of the window kept for the answer. The default is ${RESERVED_OUTPUT_TOKENS}.`),
};
