import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { writesUnderWay } from "../../core/act.ts";
import { OnHold } from "../../ui/button.tsx";

/** As long as a double click can take, and too short to have read a case in. */
const ARRIVAL_MS = 500;

interface Props {
  /** The case took another's place, and the user did not pick it. */
  cameUnasked: boolean;
  /** The queue has not been read since the last decision, so this case may be settled already. */
  isBehind: boolean;
  children: ComponentChildren;
}

/** Holds a case's buttons for as long as a press could be meant for another case. */
export function Steady({ cameUnasked, isBehind, children }: Props): VNode {
  const [isArriving, setArriving] = useState(cameUnasked);
  useEffect(() => {
    if (!isArriving) return;
    let timer: number | undefined;
    // Keys that keep coming were begun for the case before, so the wait starts again with each.
    const wait = (): void => {
      clearTimeout(timer);
      timer = window.setTimeout(() => setArriving(false), ARRIVAL_MS);
    };
    wait();
    addEventListener("keydown", wait);
    return () => {
      clearTimeout(timer);
      removeEventListener("keydown", wait);
    };
  }, [isArriving]);
  return <OnHold.Provider value={isArriving || isBehind || writesUnderWay.value > 0}>{children}</OnHold.Provider>;
}
