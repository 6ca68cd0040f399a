import type { ReaderState } from "../transcripts/types.ts";

export interface CodexState extends ReaderState {
  /** Present while reading an older file, whose messages have no ids and are counted instead. */
  legacy?: { scope: string; count: number };
  /** The latest turn that has its prompt. What else the person says in it was typed while the agent worked. */
  promptedTurn?: string;
  /** The model of the current turn. */
  model?: string;
  /** The file lists each response, so its running totals are not needed. */
  hasUsageRecords?: true;
  runningTotal?: number[];
}
