import { UsageError } from "../../base/errors.ts";
import { BYTES_PER_TOKEN } from "../../base/text.ts";

/** The smallest budgets, which leave room for the closing line that says what was cut. */
export const LEAST = { tokens: 50, characters: 200 };
export const RESERVED_OUTPUT_TOKENS = 4000;

export type Unit = keyof typeof LEAST;

export interface Limit {
  unit: Unit;
  amount: number;
}

/** Limits that all hold at once. The first is the one that costs are reported in. */
export type Budget = [Limit, ...Limit[]];

export interface BudgetInput {
  budget?: number;
  chars?: number;
  window?: number;
  reserve_prompt?: number;
  reserve_output?: number;
}

export function budgetOf(input: BudgetInput, defaultTokens: number): Budget {
  const tokens = Math.min(input.budget ?? Infinity, roomInWindow(input));
  const limits: Limit[] = [
    { unit: "characters", amount: input.chars ?? Infinity },
    { unit: "tokens", amount: tokens },
  ];
  const [first = { unit: "tokens", amount: Math.floor(defaultTokens) }, ...rest] = limits.filter(
    ({ amount }) => amount < Infinity,
  );
  return [first, ...rest];
}

function roomInWindow({ window, reserve_prompt, reserve_output }: BudgetInput): number {
  if (window === undefined) {
    if (reserve_prompt === undefined && reserve_output === undefined) return Infinity;
    throw new UsageError("A reserve is taken out of a model's window. Give the window too.");
  }
  const prompt = reserve_prompt ?? 0;
  const output = reserve_output ?? RESERVED_OUTPUT_TOKENS;
  if (window - prompt - output >= LEAST.tokens) return window - prompt - output;
  throw new UsageError(
    `A window of ${window} tokens, less ${prompt} for the prompt and ${output} for the output, ` +
      `leaves under ${LEAST.tokens}. Reserve less.`,
  );
}

/** Tokens are estimated from UTF-8 bytes, as characters would undercount most scripts but Latin several times over. */
function sizeOf(text: string, unit: Unit): number {
  return unit === "tokens" ? Buffer.byteLength(text) / BYTES_PER_TOKEN : text.length;
}

/** The share of the budget that a text takes, with a line break after it. Up to 1 fits. */
export function shareOf(text: string, budget: Budget): number {
  return Math.max(...budget.map(({ unit, amount }) => sizeOf(`${text}\n`, unit) / amount));
}

/** How many characters of plain English fit in a budget. */
export function charsIn(budget: Budget): number {
  return Math.min(...budget.map(({ unit, amount }) => (unit === "tokens" ? amount * BYTES_PER_TOKEN : amount)));
}

export interface Cost {
  cost: number;
  budget: number;
  unit: Unit;
}

export function costOf(text: string, [{ unit, amount }]: Budget): Cost {
  return { cost: Math.ceil(sizeOf(text, unit)), budget: amount, unit };
}

/** The cost of using the whole budget. It has the most digits, so it is used to reserve room for stating the cost. */
export function fullCost([{ unit, amount }]: Budget): Cost {
  return { cost: amount, budget: amount, unit };
}

export function describeCost({ cost, budget, unit }: Cost): string {
  return `About ${cost} of ${budget} ${unit}.`;
}
