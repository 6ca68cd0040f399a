// A shortcut is declared once, as the `aria-keyshortcuts` of the control that it works.

const STEPS: Record<string, number> = { j: 1, k: -1 };
const ARROWS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };
const FIELDS = "input:not([type=checkbox]), textarea, select";

/** The field that the user is typing in, until they do something that may end that. */
let typingIn: HTMLElement | undefined;

export function listenForKeys(): void {
  const noteField = ({ target }: Event): void => {
    if (target instanceof HTMLElement && target.matches(FIELDS)) typingIn = target;
  };
  const forgetField = (): void => {
    typingIn = undefined;
  };
  addEventListener("focusin", (event) => {
    forgetField();
    noteField(event);
  });
  addEventListener("input", noteField);
  addEventListener("pointerdown", forgetField);
  addEventListener("hashchange", forgetField);
  document.addEventListener("keydown", (event) => {
    const isSubmitting = event.key === "Enter" && typingIn?.isConnected;
    if (isSubmitting || event.key === "Escape") forgetField();
    // An outside change took the field away, and the letters that follow were meant for it.
    if (typingIn && !typingIn.isConnected) return;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (handle(event, event.target as HTMLElement)) event.preventDefault();
  });
}

function handle({ key, repeat }: KeyboardEvent, target: HTMLElement): boolean {
  const dialog = document.querySelector("dialog[open]");
  const scope = dialog ?? document;
  const isInList = target.matches("[data-row], [type=search]");
  if (isInList && ARROWS[key]) return moveAmongRows(scope, ARROWS[key]);
  if (target.matches(FIELDS)) {
    const isLeaving = key === "Escape" && !dialog;
    if (isLeaving) target.blur();
    return isLeaving;
  }
  // A browser clicks the focused button again for each repeat of Enter.
  if (repeat && key === "Enter") return true;
  if (STEPS[key]) return moveAmongRows(scope, STEPS[key]);
  // A key that is held down must not settle a whole queue.
  const control = repeat ? null : scope.querySelector<HTMLElement>(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  if (control?.matches(FIELDS)) control.focus();
  else control?.click();
  return control !== null;
}

function moveAmongRows(scope: ParentNode, step: number): boolean {
  const rows = [...scope.querySelectorAll<HTMLElement>("[data-row]")];
  const focused = rows.indexOf(document.activeElement as HTMLElement);
  const current = focused >= 0 ? focused : rows.findIndex((row) => row.ariaCurrent === "true");
  const next = rows[Math.min(Math.max(current + step, 0), rows.length - 1)];
  next?.focus();
  // A row that is only ever a choice, and never the current one, waits for Enter.
  if (next?.ariaCurrent) next.click();
  return next !== undefined;
}

/** The shortcuts that work at this moment. */
export function shortcutsOnShow(): [key: string, label: string][] {
  const controls = [...document.querySelectorAll<HTMLElement>("[aria-keyshortcuts]:not(:disabled)")];
  return controls.map((control) => [control.ariaKeyShortcuts ?? "", control.ariaLabel ?? control.textContent]);
}
