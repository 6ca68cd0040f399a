import { setImmediate } from "node:timers/promises";

/** Queries come in bursts, so background work pauses this long after one, but for at most `MAX_HOLD_MS` at a time. */
const QUIET_MS = 20;
const MAX_HOLD_MS = 200;

/** Puts queries ahead of background work, and knows how long the worker has had nothing to do. */
export class Scheduler {
  #lastQuery = Number.NEGATIVE_INFINITY;
  #lastActivity = performance.now();

  /** Holds background work back until the query is answered. */
  async prioritise<Reply>(query: Promise<Reply>): Promise<Reply> {
    this.#lastQuery = Number.POSITIVE_INFINITY;
    try {
      return await query;
    } finally {
      this.#lastQuery = performance.now();
      this.noteActivity();
    }
  }

  noteActivity(): void {
    this.#lastActivity = performance.now();
  }

  idleMs(): number {
    return performance.now() - this.#lastActivity;
  }

  /** Lets the queries that are waiting be answered. */
  readonly yieldToQueries = async (): Promise<void> => {
    this.noteActivity();
    await setImmediate();
  };

  /** Like `yieldToQueries`, but also waits for a burst of queries to end. Bulk work calls it between its steps. */
  readonly giveWay = async (): Promise<void> => {
    const deadline = performance.now() + MAX_HOLD_MS;
    await this.yieldToQueries();
    while (performance.now() < Math.min(this.#lastQuery + QUIET_MS, deadline)) await Bun.sleep(QUIET_MS / 4);
  };
}
