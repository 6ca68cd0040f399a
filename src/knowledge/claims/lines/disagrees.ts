// Lines may have a sentence's words and still say otherwise. Those do not bear it out.
import { type Assertion, textOf } from "./assertions.ts";
import type { Evidence } from "./evidence.ts";
import type { FoundLines } from "./find-lines.ts";
import { ratioOf } from "./quantity.ts";
import { spellingsOf } from "./term.ts";

export const SWITCH = /\b(?:is|are|turned|switched) (on|off|true|false|enabled|disabled)(?: (?:in|for|by)\b|$)/i;
const SETS_SWITCH = /([\w.-]+)["']? *[=:] *["']?(true|false)\b/gi;
/** With such a key, `true` turns something off. */
const NEGATIVE_KEY = /(?<![a-z])(?:no|disabled?|skip|ignore|hide|without)(?![a-z])/i;

export function disagrees({ file, passage }: FoundLines, { terms }: Evidence, assertion: Assertion): boolean {
  const hasOtherUnit = terms.some((term) => {
    const [, unit] = term.text.split(" ");
    const ratio =
      unit &&
      term.quantity &&
      /[a-z]/i.test(term.quantity) &&
      ratioOf(term.quantity, `${spellingsOf(term)[0]} ${unit}`);
    // A megabyte is 1000 or 1024 kilobytes.
    return ratio && Math.abs(Math.log(ratio)) > 0.1;
  });
  return hasOtherUnit || hasOtherSwitch(file.lines()[passage.centre]?.code ?? "", assertion);
}

/** Whether the code sets one switch, and the other way than the sentence says. */
export function hasOtherSwitch(code: string, assertion: Assertion): boolean {
  const said = SWITCH.exec(textOf(assertion))?.[1];
  const [only, another] = code.matchAll(SETS_SWITCH);
  const [, key = "", value] = only ?? [];
  if (!said || !value || another || assertion.isNegative) return false;
  const isInverted = !textOf(assertion).includes(key) && NEGATIVE_KEY.test(key.replace(/[A-Z][a-z]/g, " $&"));
  return !isInverted && /^(?:on|true|enabled)$/i.test(said) !== /true/i.test(value);
}
