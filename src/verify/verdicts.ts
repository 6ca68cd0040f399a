import type { Settings } from "../base/settings.ts";
import type { Entry } from "../memory/entry.ts";
import type { Checkout } from "../project/checkout.ts";
import type { Project } from "../project/projects.ts";
import type { Store } from "../store/store.ts";

export type Status = "fresh" | "stale" | "contradicted" | "unchecked";

export interface Verdict {
  status: Status;
  reason?: string;
  unmergedBranch?: string;
}

export interface CheckContext {
  store: Store;
  settings: Settings;
  checkout: Checkout | undefined;
  project: Project | undefined;
  /** In `performance.now()` milliseconds. Hooks give one. */
  deadline?: number;
}

/** A verdict for each entry, by `seq`. */
export async function verdictsFor(entries: Entry[], _context: CheckContext): Promise<Map<number, Verdict>> {
  return new Map(entries.map(({ seq }) => [seq, { status: "unchecked" }]));
}
