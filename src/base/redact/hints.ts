// Running every rule's pattern over every text would take several times as long as the rest of a backfill. One pass
// that looks for all their hints says which rules could match at all.
import type { SecretRule } from "./rule.ts";

/** Hints are looked up by a hash of their first three characters, which takes five bits of each. */
const WINDOW = 3;
const HASH_VALUES = 1 << (5 * WINDOW);

function step(hash: number, code: number): number {
  return ((hash << 5) | (code & 31)) & (HASH_VALUES - 1);
}

/** Gives a function that picks the rules to try on a text, in their given order. */
export function rulePicker(rules: SecretRule[]): (text: string) => SecretRule[] {
  // A quick first check: the array rules out most positions far faster than the map would.
  const startsHint = new Uint8Array(HASH_VALUES);
  const hintsByHash = new Map<number, { hint: string; rule: SecretRule }[]>();
  for (const rule of rules) {
    for (const hint of new Set(rule.hints)) {
      if (hint.length < WINDOW || hint !== hint.toLowerCase())
        throw new Error(`The hint "${hint}" can never be found.`);
      const hash = [...hint.slice(0, WINDOW)].reduce((sum, character) => step(sum, character.charCodeAt(0)), 0);
      startsHint[hash] = 1;
      hintsByHash.set(hash, [...(hintsByHash.get(hash) ?? []), { hint, rule }]);
    }
  }
  const unhinted = rules.filter(({ hints }) => !hints);
  return (text) => {
    const lowered = text.toLowerCase();
    const picked: SecretRule[] = [];
    for (let index = 0, hash = 0; index < lowered.length; index++) {
      hash = step(hash, lowered.charCodeAt(index));
      if (!startsHint[hash]) continue;
      for (const { hint, rule } of hintsByHash.get(hash) ?? []) {
        if (lowered.startsWith(hint, index + 1 - WINDOW) && !picked.includes(rule)) picked.push(rule);
      }
    }
    return picked.length === 0 ? unhinted : rules.filter((rule) => !rule.hints || picked.includes(rule));
  };
}
