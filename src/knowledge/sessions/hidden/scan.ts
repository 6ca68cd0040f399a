// Finds the values that a transcript hides. The store keeps only where their rows are, and reads those rows again
// when it needs them: even a salted hash of a short password would give it away to anyone who tried guesses.

import { readerOf } from "../../../agents/history.ts";
import { secretKindOfField, withoutInjected } from "../../../agents/transcripts/clean.ts";
import { mapStrings } from "../../../agents/transcripts/json.ts";
import type { RowContent, ScanProgress } from "../../../agents/transcripts/reader.ts";
import { withholdSecretFiles } from "../../../agents/transcripts/secret-reads.ts";
import { secretValues, valuesInSecretFile, valuesInToolText, valuesInWords } from "./learn.ts";
import { type HiddenValue, HiddenValues } from "./values.ts";

/** As much of a tool's text as the clients show to a model. */
const TOOL_CHARS = 50_000;
/** No secret with what marks it as one is shorter. */
const LEAST_CHARS = 8;

export interface Scan {
  values: HiddenValues;
  progress: ScanProgress | undefined;
  /** Whether it met a value that the earlier scans had not. */
  hasLearnt: boolean;
}

export async function scanTranscript(
  client: string,
  path: string,
  before: ScanProgress | undefined,
  giveWay: () => unknown,
): Promise<Scan> {
  const scanner = new RowScanner();
  let hasLearnt = false;
  const visit = (content: RowContent, isNew: boolean): boolean => {
    const known = scanner.values.size;
    const isTelling = scanner.take(content);
    hasLearnt ||= isNew && scanner.values.size > known;
    return isTelling;
  };
  const progress = await (await readerOf(client)).scan(path, before, { visit, giveWay });
  return { values: scanner.values, progress, hasLearnt };
}

class RowScanner {
  readonly values = new HiddenValues();
  readonly #secretCalls: string[] = [];

  /** True if the row has taught it something. */
  take({ words, toolUses }: RowContent): boolean {
    const lastCall = this.#secretCalls.at(-1);
    const found = withholdSecretFiles(toolUses, this.#secretCalls).map((text) =>
      valuesInSecretFile(text.slice(0, TOOL_CHARS)),
    );
    const reading =
      (valuesIn: (text: string) => HiddenValue[], limit: number) =>
      (text: string, field = ""): string => {
        if (text.length < TOOL_CHARS && secretKindOfField(field, text)) found.push(secretValues(text));
        if (text.length >= LEAST_CHARS) found.push(valuesIn(withoutInjected(text.slice(0, limit))));
        return text;
      };
    mapStrings(words(), reading(valuesInWords, Infinity));
    for (const { input, rewriteOutput } of toolUses) {
      mapStrings(input, reading(valuesInToolText, TOOL_CHARS));
      rewriteOutput?.(reading(valuesInToolText, TOOL_CHARS));
    }
    return this.values.add(found.flat()) || this.#secretCalls.at(-1) !== lastCall;
  }
}
