import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { writesUnderWay } from "../../core/act.ts";
import { IgnorePresses } from "../../ui/button.tsx";

/** How long a new item ignores presses: long enough for a double click, and too short to read the item. */
const GUARD_MS = 500;

interface Props {
  /** The item replaced another one without the user selecting it. */
  wasAutoSelected: boolean;
  /** The queue has not been reloaded since the last decision, so this item may be decided already. */
  isBehind: boolean;
  children: ComponentChildren;
}

/** Makes a Review item's buttons ignore presses while those could be meant for the previous item. */
export function PressGuard({ wasAutoSelected, isBehind, children }: Props): VNode {
  const [isNew, setNew] = useState(wasAutoSelected);
  useEffect(() => {
    if (!isNew) return;
    let timer: number | undefined;
    // Each key press restarts the delay, since a quick run of presses was meant for the previous item.
    const wait = (): void => {
      clearTimeout(timer);
      timer = window.setTimeout(() => setNew(false), GUARD_MS);
    };
    wait();
    addEventListener("keydown", wait);
    return () => {
      clearTimeout(timer);
      removeEventListener("keydown", wait);
    };
  }, [isNew]);
  return (
    <IgnorePresses.Provider value={isNew || isBehind || writesUnderWay.value > 0}>{children}</IgnorePresses.Provider>
  );
}
