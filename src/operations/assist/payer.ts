import type { Payer } from "../../models/llm/meter.ts";
import type { Context } from "../operation.ts";
import { checkContext } from "../view.ts";

export function payerOf(context: Context): Payer {
  return { ...checkContext(context), signal: context.signal };
}
