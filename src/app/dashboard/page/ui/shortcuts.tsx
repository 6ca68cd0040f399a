import { Keyboard } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { activeShortcuts } from "../core/keys.ts";
import { Button } from "./button.tsx";
import { Dialog } from "./dialog.tsx";

const EVERYWHERE: [string, string][] = [
  ["j", "Next in the list"],
  ["k", "Previous in the list"],
  ["Esc", "Leave a field, or close"],
];

export function Shortcuts(): VNode {
  const [shown, setShown] = useState<[string, string][]>();
  const open = (): void => setShown([...activeShortcuts(), ...EVERYWHERE]);
  return (
    <>
      <Button look="icon" icon={Keyboard} label="Keyboard shortcuts" shortcut="?" onClick={open} />
      {shown && (
        <Dialog title="Keyboard shortcuts" onClose={() => setShown(undefined)}>
          <ul class="shortcuts">
            {shown.map(([key, label]) => (
              <li key={key}>
                {label} <kbd>{key}</kbd>
              </li>
            ))}
          </ul>
        </Dialog>
      )}
    </>
  );
}
