import { X } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./button.tsx";

interface Props {
  title: string;
  /** The dialog holds unsaved work, so Escape does not close it. */
  isDirty?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal dialog that is open for as long as it is rendered. */
export function Dialog({ title, isDirty, onClose, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("input, textarea")?.focus();
  }, []);
  // Chrome lets a page prevent only one `cancel` event in a row, so the Escape key itself is blocked.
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
