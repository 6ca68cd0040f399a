import { computed, signal } from "@preact/signals";

// A panel's state is kept in the URL, so that reloading and the back button work.

export type Params = Record<string, string | undefined>;

function read(): { panel: string; params: Params } {
  const [, panel = "overview", query = ""] = /^#\/(\w*)\??(.*)/.exec(location.hash) ?? [];
  return { panel, params: Object.fromEntries(new URLSearchParams(query)) };
}

export const route = signal(read());

/** The chosen project's name. Undefined means the project of the folder in which `view` was started. */
export const project = computed(() => route.value.params.project);

addEventListener("hashchange", () => {
  route.value = read();
});

export function hrefOf(panel: string, params: Params = {}): string {
  const given = Object.entries({ project: project.value, ...params }).filter(([, value]) => value);
  return `#/${panel}${given.length > 0 ? `?${new URLSearchParams(given as string[][])}` : ""}`;
}

/** Changes some of the current panel's parameters without adding an entry to the browser's history. */
export function setParams(change: Params): void {
  const { panel, params } = read();
  history.replaceState(history.state, "", hrefOf(panel, { ...params, ...change }));
  route.value = read();
}

/** A parameter's value if it is one of the choices, since a URL can hold anything. */
export function oneOf<Choice extends string>(choices: Record<Choice, unknown>, given?: string): Choice | undefined {
  return given !== undefined && Object.hasOwn(choices, given) ? (given as Choice) : undefined;
}
