import type { Entry } from "../../store/entries/entry.ts";

/**
 * Is told why an entry, or a line that has none, is given or left out. The last reason stands. Only
 * `brief --explain` passes one, so a hook never builds the reasons.
 */
export type Explain = (about: Entry | string, reason: string) => void;

/** A chance from 0 to 1 beside the least that is needed, as in "relevance 0.31, where 0.5 is needed". */
export function againstBar(name: string, chance: number, threshold: number): string {
  return `${name} ${(Math.floor(chance * 100) / 100).toFixed(2)}, where prompt_threshold asks for ${threshold}`;
}
