// A shortcut is declared once, as the `aria-keyshortcuts` attribute of the control that it activates.

const STEPS: Record<string, number> = { j: 1, k: -1 };
const ARROWS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };
const FIELDS = "input:not([type=checkbox]), textarea, select";

/** The field that the user is typing in. Cleared by a click, a change of focus or route, Enter or Escape. */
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
    // A live update removed the field while the user was typing, so the next keys must not act as shortcuts.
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
  // Ignore key repeats, or holding a key down would decide every item in the Review queue.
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
  // A row without `aria-current`, as in a picker, only gets the focus. Enter then chooses it.
  if (next?.ariaCurrent) next.click();
  return next !== undefined;
}

/** The shortcuts that work at this moment. */
export function activeShortcuts(): [key: string, label: string][] {
  const controls = [...document.querySelectorAll<HTMLElement>("[aria-keyshortcuts]:not(:disabled)")];
  return controls.map((control) => [control.ariaKeyShortcuts ?? "", control.ariaLabel ?? control.textContent]);
}
