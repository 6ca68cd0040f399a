import { X } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./button.tsx";

interface Props {
  title: string;
  /** It holds unsaved work, which a stray Escape must not throw away. */
  isDirty?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, isDirty, onClose, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("input, textarea")?.focus();
  }, []);
  // Chrome lets a page refuse only one `cancel` in a row, so the key itself is stopped, wherever the focus is.
  useLayoutEffect(() => {
    const stopEscape = (event: KeyboardEvent): unknown => event.key === "Escape" && event.preventDefault();
    if (isDirty) addEventListener("keydown", stopEscape);
    return () => removeEventListener("keydown", stopEscape);
  }, [isDirty]);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <header>
        <h2>{title}</h2>
        <Button look="icon" icon={X} label="Close" onClick={() => dialog.current?.close()} />
      </header>
      {children}
    </dialog>
  );
}
