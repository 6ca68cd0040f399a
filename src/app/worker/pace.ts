import { setImmediate } from "node:timers/promises";

/** Queries come in bursts, so background work stays back this long after one, but is never held up for good. */
const QUIET_MS = 20;
const MAX_HOLD_MS = 200;

/** Puts queries ahead of background work, and knows how long the worker has had nothing to do. */
export class Pace {
  #lastQuery = Number.NEGATIVE_INFINITY;
  #lastActivity = performance.now();

  /** Holds background work back until the query is answered. */
  async ahead<Reply>(query: Promise<Reply>): Promise<Reply> {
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
  readonly breathe = async (): Promise<void> => {
    this.noteActivity();
    await setImmediate();
  };

  /** Also waits for a burst of queries to end. Background work calls it between its short steps. */
  readonly giveWay = async (): Promise<void> => {
    const deadline = performance.now() + MAX_HOLD_MS;
    await this.breathe();
    while (performance.now() < Math.min(this.#lastQuery + QUIET_MS, deadline)) await Bun.sleep(QUIET_MS / 4);
  };
}
