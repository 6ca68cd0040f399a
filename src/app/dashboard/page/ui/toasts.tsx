import { X } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { toast } from "../core/act.ts";
import { Button } from "./button.tsx";
import { Prose } from "./prose.tsx";

const SHOWN_MS = { plain: 8000, withUndo: 60_000 };

function dismiss(): void {
  toast.value = undefined;
}

export function Toasts(): VNode {
  const shown = toast.value;
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // Hiding and showing the popover again puts it above any dialog that was opened since.
    element.current?.hidePopover();
    if (!shown) return;
    element.current?.showPopover();
    const timer = shown.isError ? undefined : setTimeout(dismiss, SHOWN_MS[shown.undo ? "withUndo" : "plain"]);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div ref={element} popover="manual" class={`toast ${shown?.isError ? "bad" : ""}`} role="status">
      <div>
        {[shown?.message ?? "", ...(shown?.notices ?? [])].map((line) => (
          <p key={line}>
            <Prose text={line} />
          </p>
        ))}
      </div>
      {shown?.undo && <Button label="Undo" shortcut="u" onClick={shown.undo} />}
      <Button look="icon" icon={X} label="Close this message" onClick={dismiss} />
    </div>
  );
}
