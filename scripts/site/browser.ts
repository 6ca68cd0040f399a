// The site's one script: the theme and the search. The pages can be read without it.
import { type Hit, manualSearch, NO_HITS } from "../../src/app/dashboard/page/panels/help/search.ts";
import { SEARCH_INDEX } from "./names.ts";

/** This script lies in the site's root, wherever that is served. */
const ROOT = (document.currentScript as HTMLScriptElement).src;

let loading: Promise<(query: string) => Hit[]> | undefined;

function element<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Name] {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}

function hitLink({ page, anchor, label, excerpt }: Hit): HTMLElement {
  const words = excerpt.map((text, place) => (place % 2 === 1 ? element("mark", text) : text));
  const link = element("a", element("b", label), element("span", ...words));
  link.href = new URL(`${page}#${anchor}`, ROOT).href;
  return link;
}

async function answersTo(query: string): Promise<HTMLElement[]> {
  try {
    loading ??= fetch(new URL(SEARCH_INDEX, ROOT)).then(async (response) => manualSearch(await response.json()));
    const hits = (await loading)(query);
    return hits.length > 0 || !query.trim() ? hits.map(hitLink) : [element("p", NO_HITS)];
  } catch {
    loading = undefined;
    return [element("p", "The search could not be loaded. It needs a connection, and does not work from file://.")];
  }
}

function startSearch(box: HTMLElement, input: HTMLInputElement, list: Element): void {
  const close = (): void => list.replaceChildren();
  async function show(): Promise<void> {
    const query = input.value;
    const answers = await answersTo(query);
    if (query === input.value && box.contains(document.activeElement)) list.replaceChildren(...answers);
  }
  box.hidden = false;
  input.addEventListener("input", show);
  input.addEventListener("focus", show);
  box.addEventListener("keydown", async (event) => {
    const stops = [input, ...list.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops[stops.indexOf(event.target as HTMLInputElement) + step]?.focus();
    } else if (event.key === "Escape") {
      input.value = "";
      input.focus();
      close();
    } else if (event.key === "Enter" && event.target === input) {
      await show();
      list.querySelector("a")?.click();
    }
  });
  // A hit on this same page loads nothing, so the list would stay open over it.
  addEventListener("click", ({ target }) => target === input || close());
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === input) return;
    event.preventDefault();
    input.focus();
  });
}

const dark = matchMedia("(prefers-color-scheme: dark)");
function followSystemTheme(): void {
  document.documentElement.dataset.theme = dark.matches ? "dark" : "light";
}
followSystemTheme();
dark.addEventListener("change", followSystemTheme);

addEventListener("DOMContentLoaded", () => {
  const [box, input, list] = ["search", "search input", ".hits"].map((name) =>
    document.querySelector<HTMLElement>(name),
  );
  if (box && input instanceof HTMLInputElement && list) startSearch(box, input, list);
  document.querySelector("[aria-current=page]")?.scrollIntoView({ block: "nearest" });
});
