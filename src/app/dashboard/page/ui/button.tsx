import type { LucideIcon } from "lucide-preact";
import { createContext, type VNode } from "preact";
import { useContext, useState } from "preact/hooks";

/** While it is true, the buttons within ignore presses. */
export const OnHold = createContext(false);

interface Props {
  label: string;
  icon?: LucideIcon;
  shortcut?: string;
  look?: "primary" | "quiet" | "icon";
  disabled?: boolean;
  pressed?: boolean;
  /** It cannot be pressed again until a promise that this gives has settled. */
  onClick(): unknown;
}

export function Button({ label, icon: Icon, shortcut, look, disabled, pressed, onClick }: Props): VNode {
  const [isBusy, setBusy] = useState(false);
  const isHeld = useContext(OnHold) || isBusy;
  const press = ({ detail: clicks }: MouseEvent): void => {
    // By the second click of a double click, another button may be in the first one's place. Icons page and zoom.
    if (isHeld || (clicks > 1 && look !== "icon")) return;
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
      aria-disabled={isHeld}
      disabled={disabled}
      onClick={press}
    >
      {Icon && <Icon size={14} />}
      {look !== "icon" && label}
      {look !== "icon" && shortcut && <kbd>{shortcut}</kbd>}
    </button>
  );
}
