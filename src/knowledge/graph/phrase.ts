import { UserError } from "../../base/errors.ts";
import { oneLine } from "../../base/text.ts";
import { admit } from "../../store/entries/intake.ts";

/** One line of outside text, such as a name or a reason, checked and redacted like an entry's. */
export function phrase(role: string, given: string, maxChars: number): { text: string; redacted: string[] } {
  if (given.length > maxChars) {
    throw new UserError(`The ${role} has ${given.length} characters, over the limit of ${maxChars}. Shorten it.`);
  }
  if (!oneLine(given)) throw new UserError(`The ${role} is empty. Give it a name.`);
  const { fields, redacted } = admit({ text: oneLine(given) });
  return { text: fields.text, redacted };
}
