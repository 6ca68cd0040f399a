import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../../../base/errors.ts";
import { ownWrites } from "./act.ts";
import { call, type InputOf, type Name, type ResultOf, Unreachable } from "./api.ts";
import { changes } from "./polling.ts";
import { project } from "./route.ts";

/**
 * A live query waits this many times its own duration before it runs again, so frequent writes cannot keep the server
 * busy.
 */
const WAIT_FACTOR = 4;

export interface Query<Data> {
  /** The last answer, which is kept until the next one arrives. */
  data?: Data;
  notices: string[];
  error?: string;
  /** Whether the input has changed since that answer. */
  isLoading: boolean;
  /** Whether the page has written to the store since that answer was asked for. */
  isBehind?: boolean;
}

/** Calls an operation, and unless `live` is off, again whenever the store changes. A null input calls nothing. */
export function useQuery<N extends Name>(name: N, input: InputOf<N> | null, { live = true } = {}): Query<ResultOf<N>> {
  const key = JSON.stringify([name, input, project.value]);
  const [answer, setAnswer] = useState<Omit<Query<ResultOf<N>>, "isLoading"> & { key?: string; writes?: number }>({
    notices: [],
  });

  useEffect(() => {
    if (input === null) return setAnswer({ notices: [] });
    const writes = ownWrites.peek();
    let isWanted = true;
    let stopWaiting: (() => void) | undefined;
    const ask = async (): Promise<void> => {
      const seen = changes.peek();
      const start = performance.now();
      try {
        const { result, notices } = await call(name, input);
        if (isWanted) setAnswer({ key, writes, data: result, notices });
      } catch (error) {
        const failure = { key, notices: [], error: messageOf(error) };
        if (isWanted) setAnswer((last) => (error instanceof Unreachable && last.key === key ? last : failure));
      }
      await new Promise((resolve) => setTimeout(resolve, WAIT_FACTOR * (performance.now() - start)));
      await new Promise<void>((resolve) => {
        if (isWanted && live) stopWaiting = changes.subscribe((now) => now !== seen && resolve());
      });
      stopWaiting?.();
      if (isWanted) void ask();
    };
    void ask();
    return () => {
      isWanted = false;
      stopWaiting?.();
    };
  }, [key, live && ownWrites.value]);

  if (input === null) return { notices: [], isLoading: false };
  return { ...answer, isLoading: answer.key !== key, isBehind: live && answer.writes !== ownWrites.value };
}
