import { readerOf } from "../../../src/agents/history.ts";
import type { ReadOptions } from "../../../src/agents/transcripts/reader.ts";
import type { TranscriptEvent, Turn } from "../../../src/agents/transcripts/types.ts";
import { tempFolder } from "../../support/temp.ts";
import type { TranscriptBuilder } from "../../support/transcripts.ts";

/** All batches joined, with the cursor as it would come back from a database. */
export async function readAll(client: string, path: string, options: ReadOptions = {}) {
  const batches = await Array.fromAsync((await readerOf(client)).read(path, options));
  const last = batches.at(-1);
  return {
    ...last,
    batches,
    cursor: last ? JSON.parse(JSON.stringify(last.cursor)) : options.cursor,
    turns: batches.flatMap((batch) => batch.turns),
    events: batches.flatMap((batch) => batch.events),
    archive: batches.flatMap((batch) => batch.archive),
  };
}

export function readBuilt(built: TranscriptBuilder, options?: ReadOptions) {
  return readAll(built.client, built.save(tempFolder()), options);
}

export const said = (turns: Turn[]) => turns.map(({ role, text }) => `${role}: ${text}`);

export const happened = (events: TranscriptEvent[]) =>
  events.map(({ sourceId, at, cwd, promptId, branch, ...happening }) => happening);
