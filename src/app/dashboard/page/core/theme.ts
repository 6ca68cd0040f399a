import { effect, signal } from "@preact/signals";

const system = matchMedia("(prefers-color-scheme: dark)");
const wanted = (): string => localStorage.getItem("theme") ?? (system.matches ? "dark" : "light");

export const theme = signal(wanted());

system.addEventListener("change", () => {
  theme.value = wanted();
});

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

export function toggleTheme(): void {
  localStorage.setItem("theme", theme.value === "dark" ? "light" : "dark");
  theme.value = wanted();
}

/** The value of a CSS variable, for a canvas, which cannot use `var()`. */
export function token(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
