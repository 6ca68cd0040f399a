import { codeOf, messageOf, UserError } from "../../base/errors.ts";
import { digest, numberOf } from "../transcripts/json.ts";
import { jsonLinesReader } from "../transcripts/json-lines.ts";
import { readBatch } from "../transcripts/read.ts";
import type { ScanProgress, TranscriptReader } from "../transcripts/reader.ts";
import { Recorder } from "../transcripts/recorder.ts";
import type { Cursor, ReaderState } from "../transcripts/types.ts";
import { asRows, stepDialect } from "./dialect.ts";
import type { Step } from "./step.ts";
import type { Tools } from "./tools.ts";

const BATCH_STEPS = 500;

/** A transcript that is read whole each time: a file that the agent rewrites, or rows of a database. */
export interface DocumentFormat {
  client: string;
  tools: Tools;
  /** The steps so far, beginning with a `start` that has a time. One that may still change must be left out. */
  load(path: string): Step[] | Promise<Step[]>;
}

/** Here a position counts steps, and its fingerprint covers the ids of all the steps before it. */
type Position = Pick<Cursor, "offset" | "fingerprint">;

export function documentReader({ client, tools, load }: DocumentFormat): TranscriptReader {
  const dialect = stepDialect(client);
  const rowsAt = async (path: string): Promise<Record<string, unknown>[]> => {
    try {
      return asRows(await load(path), tools);
    } catch (cause) {
      if (!codeOf(cause) && !(cause instanceof SyntaxError)) throw cause;
      // A parser's message may quote the conversation.
      const reason = cause instanceof SyntaxError ? "it does not parse" : messageOf(cause);
      const advice = "Check that it exists, is readable and is not damaged, then import it again.";
      // With SQLite's own code, or none, this would pass for a fault of our store, and stop a whole backfill.
      const unreadable = Object.assign(new Error(reason), { code: "UNREADABLE" });
      throw new UserError(`The transcript ${path} cannot be read: ${reason}. ${advice}`, { cause: unreadable });
    }
  };
  // A hook must not fail on a transcript that is missing or half written.
  const rowsIfAny = (path: string): Promise<Record<string, unknown>[]> => rowsAt(path).catch(() => []);

  return {
    ...jsonLinesReader(dialect),

    async *read(path, { cursor, reasoning = false } = {}) {
      const rows = await rowsAt(path);
      const resumed = cursor && continuesFrom(rows, cursor) ? cursor : undefined;
      const undatedUntil = numberOf(rows[0]?.undatedUntil);
      let restarted = cursor !== resumed;
      let state: ReaderState = resumed?.state ?? { format: "empty", at: Date.now(), pending: [] };
      for (let start = resumed?.offset ?? 0; start < rows.length; start += BATCH_STEPS) {
        const lines = rows.slice(start, start + BATCH_STEPS).map((row) => Buffer.from(JSON.stringify(row)));
        state = structuredClone(state);
        const batch = readBatch(dialect, lines, new Recorder(path, state, reasoning));
        yield { ...batch, undatedUntil, restarted, cursor: { ...positionAt(rows, start + lines.length), state } };
        restarted = false;
      }
    },

    async scan(path, before, visitor): Promise<ScanProgress | undefined> {
      const rows = await rowsIfAny(path);
      const resumed = before && continuesFrom(rows, before) ? before : undefined;
      const marked = new Set(resumed?.rows);
      for (const [index, row] of rows.entries()) {
        const isNew = index >= (resumed?.offset ?? 0);
        if (!isNew && !marked.has(index)) continue;
        const content = { words: () => dialect.wordsOf(row), toolUses: dialect.toolUsesOf(row) };
        if (visitor.visit(content, isNew)) marked.add(index);
        if (index % BATCH_STEPS === 0) await visitor.giveWay(index);
      }
      if (rows.length === 0) return before;
      return resumed?.offset === rows.length ? resumed : { ...positionAt(rows, rows.length), rows: [...marked] };
    },

    occupancy: async (path) => (await rowsIfAny(path)).map(dialect.occupancyOf).findLast(Boolean),
    lastTime: async (path) => (await rowsIfAny(path)).map(({ at }) => at).findLast((at) => typeof at === "number"),
  };
}

function positionAt(rows: Record<string, unknown>[], offset: number): Position {
  const ids = rows.slice(0, offset).map(({ id, call }) => id ?? call);
  return { offset, fingerprint: digest(JSON.stringify(ids)) };
}

function continuesFrom(rows: Record<string, unknown>[], { offset, fingerprint }: Position): boolean {
  return positionAt(rows, offset).fingerprint === fingerprint;
}
