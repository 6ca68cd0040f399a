import { jsonLinesReader } from "../transcripts/json-lines.ts";
import type { TranscriptReader } from "../transcripts/reader.ts";
import type { ReaderState } from "../transcripts/types.ts";
import { asRows, stepDialect } from "./dialect.ts";
import type { Step } from "./step.ts";
import type { Tools } from "./tools.ts";

/** A transcript in JSON Lines, to which the agent only appends. */
export interface LineFormat<Memo> {
  client: string;
  tools: Tools;
  /**
   * Undefined for a row that is not of this format. `memo` is stored between rows, so it must hold none of their text.
   * A row is also read alone, with an empty memo, and must then give all of its text.
   */
  stepsOf(row: Record<string, unknown>, path: string, memo: Partial<Memo>): Step[] | undefined;
  /** Text that every row with a count of tokens contains. */
  usageHint: RegExp;
}

export function linesReader<Memo>({ client, tools, stepsOf, usageHint }: LineFormat<Memo>): TranscriptReader {
  const own = stepDialect(client);
  const expand = (row: Record<string, unknown>, path: string, state?: ReaderState & { memo?: Partial<Memo> }) => {
    if (state) state.memo ??= {};
    const steps = stepsOf(row, path, state?.memo ?? {});
    return steps && asRows(steps, tools);
  };
  const { readArchive } = jsonLinesReader(own);
  return { ...jsonLinesReader({ ...own, expand, occupancyHint: usageHint }), readArchive };
}
