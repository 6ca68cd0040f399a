import type { LucideIcon } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";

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
  const press = (): void => {
    const work = isBusy ? undefined : onClick();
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
      aria-disabled={isBusy}
      disabled={disabled}
      onClick={press}
    >
      {Icon && <Icon size={14} />}
      {look !== "icon" && label}
      {look !== "icon" && shortcut && <kbd>{shortcut}</kbd>}
    </button>
  );
}
