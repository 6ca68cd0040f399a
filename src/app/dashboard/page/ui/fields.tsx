import { Search } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";

const TYPING_MS = 150;

interface ChoiceProps {
  label: string;
  /** Labels by value. The empty value is the default. */
  options: Record<string, string>;
  value: string | undefined;
  onChange(value: string): void;
}

export function Select({ label, options, value = "", onChange }: ChoiceProps): VNode {
  // Put the default option first. JavaScript would list integer keys ahead of it.
  const sorted = Object.entries(options).sort(([a], [b]) => Number(b === "") - Number(a === ""));
  return (
    <select aria-label={label} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
      {sorted.map(([key, text]) => (
        <option key={key} value={key}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Segments({ label, options, value = "", onChange }: ChoiceProps): VNode {
  return (
    <fieldset class="segments" aria-label={label}>
      {Object.entries(options).map(([key, text]) => (
        <button key={key} type="button" aria-pressed={key === value} onClick={() => onChange(key)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}

/** Options that are their own labels. */
export function optionsOf(values: readonly string[]): Record<string, string> {
  return Object.fromEntries(values.map((value) => [value, value]));
}

interface SearchProps {
  label: string;
  value: string;
  /** Called once typing pauses. */
  onChange(value: string): void;
}

export function SearchBox({ label, value, onChange }: SearchProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<number | undefined>(undefined);
  const reported = useRef("");
  // Write only outside changes into the field. A value that we reported may lack what was typed since.
  useEffect(() => {
    if (input.current && value !== reported.current) input.current.value = value;
    reported.current = value;
  }, [value]);
  useEffect(() => () => clearTimeout(timer.current), []);
  const report = (): void => {
    reported.current = input.current?.value ?? "";
    onChange(reported.current);
  };
  const typed = (): void => {
    clearTimeout(timer.current);
    timer.current = window.setTimeout(report, TYPING_MS);
  };
  return (
    <label class="search">
      <Search size={14} />
      <input ref={input} type="search" aria-label={label} aria-keyshortcuts="/" placeholder={label} onInput={typed} />
      <kbd>/</kbd>
    </label>
  );
}
