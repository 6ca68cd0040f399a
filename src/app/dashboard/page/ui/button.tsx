import type { LucideIcon } from "lucide-preact";
import { createContext, type VNode } from "preact";
import { useContext, useState } from "preact/hooks";

/** While this context is true, the buttons inside it ignore presses. */
export const IgnorePresses = createContext(false);

interface Props {
  label: string;
  icon?: LucideIcon;
  shortcut?: string;
  look?: "primary" | "quiet" | "icon";
  disabled?: boolean;
  pressed?: boolean;
  /** If this returns a promise, the button ignores presses until it settles. */
  onClick(): unknown;
}

export function Button({ label, icon: Icon, shortcut, look, disabled, pressed, onClick }: Props): VNode {
  const [isBusy, setBusy] = useState(false);
  const ignoresPresses = useContext(IgnorePresses) || isBusy;
  const press = ({ detail: clicks }: MouseEvent): void => {
    // Ignore the second click of a double click, as another button may have moved under the pointer by then. Icon
    // buttons are exempt, since paging and zooming are clicked repeatedly.
    if (ignoresPresses || (clicks > 1 && look !== "icon")) return;
    const work = onClick();
    if (!(work instanceof Promise)) return;
    setBusy(true);
    void work.finally(() => setBusy(false));
  };
  return (
    <button
      type="button"
      class={`button ${look ?? ""}`}
      title={look === "icon" ? `${label}${shortcut ? ` (${shortcut})` : ""}` : undefined}
      aria-label={label}
      aria-keyshortcuts={shortcut}
      aria-pressed={pressed}
      aria-disabled={ignoresPresses}
      disabled={disabled}
      onClick={press}
    >
      {Icon && <Icon size={14} />}
      {look !== "icon" && label}
      {look !== "icon" && shortcut && <kbd>{shortcut}</kbd>}
    </button>
  );
}
