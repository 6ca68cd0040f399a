import { UserError } from "../../base/errors.ts";
import type { GateResult } from "../../extras/assist/gate.ts";
import type { Context } from "../operation.ts";
import { payerOf } from "./payer.ts";

/** Runs the write gate on a note's text, and throws if it is rejected. Returns undefined if the gate is off. */
export async function passGate(text: string, context: Context): Promise<GateResult | undefined> {
  if (!context.settings.llm_uses.includes("gate")) return undefined;
  const gated = await (await import("../../extras/assist/gate.ts")).gateNote(text, payerOf(context));
  if (gated.verdict !== "reject") return gated;
  throw new UserError(
    `The write gate did not save this (${JSON.stringify(gated.reason)}). ` +
      "Say what a later conversation would need, or save it with `moorline remember --no-gate`.",
  );
}

export function gateNotices(gated: GateResult | undefined): string[] {
  if (gated?.verdict === "trim") return [`The write gate kept only this: ${JSON.stringify(gated.text)}`];
  return gated?.verdict === "unjudged" ? [`Saved without the write gate. ${gated.reason}`] : [];
}
