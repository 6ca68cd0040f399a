// Finds the values to hide in a transcript. The store keeps only the offsets of their rows, which are read again when
// needed: even a salted hash of a short password could be cracked by guessing.

import { readerOf } from "../../../agents/history.ts";
import { secretKindOfField, withoutInjected } from "../../../agents/transcripts/clean.ts";
import { mapStrings } from "../../../agents/transcripts/json.ts";
import type { RowContent, ScanProgress } from "../../../agents/transcripts/reader.ts";
import { withholdSecretFiles } from "../../../agents/transcripts/secret-reads.ts";
import { secretValues, valuesInSecretFile, valuesInToolText, valuesInWords } from "./learn.ts";
import { type HiddenValue, HiddenValues } from "./values.ts";

/** How much of a tool's text is scanned: as much as the clients show to a model. */
const TOOL_CHARS = 50_000;
/** Shorter text is skipped, since it cannot hold both a secret and the label or prefix that identifies it. */
const LEAST_CHARS = 8;

export interface Scan {
  values: HiddenValues;
  progress: ScanProgress | undefined;
  /** Whether this scan found a value that the earlier scans had not. */
  foundNewValue: boolean;
}

export async function scanTranscript(
  client: string,
  path: string,
  before: ScanProgress | undefined,
  giveWay: (offset: number) => unknown,
): Promise<Scan> {
  const scanner = new RowScanner();
  let foundNewValue = false;
  const visit = (content: RowContent, isNew: boolean): boolean => {
    const known = scanner.values.size;
    const mustRevisit = scanner.take(content);
    foundNewValue ||= isNew && scanner.values.size > known;
    return mustRevisit;
  };
  const progress = await (await readerOf(client)).scan(path, before, { visit, giveWay });
  return { values: scanner.values, progress, foundNewValue };
}

class RowScanner {
  readonly values = new HiddenValues();
  readonly #secretCalls: string[] = [];

  /** Scans one row. True if later scans must read it again: it has a new value, or starts a call on a secret file. */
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
