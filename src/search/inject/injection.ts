import type { HookEvent } from "../../agents/hooks/events.ts";
import { fence } from "../../base/fence.ts";
import type { Settings } from "../../base/settings.ts";
import type { Marks } from "../../knowledge/sessions/marks.ts";
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { hashesBySeq } from "../../store/entries/hashes.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import type { Project } from "../../store/projects/projects.ts";
import type { Explain } from "../recall/explain.ts";

/** Codex cuts the middle out of hook output over 10,000 bytes. The remaining 1,000 are left for our own notices. */
const CLIENT_LIMIT_BYTES = 9000;
/** Kept back from the prompt budget, for answering and exiting. */
const CLOSING_MS = 15;
const MOST_STRETCHED_MS = 1500;

/** All that a hook knows when it chooses what to inject. */
export interface HookContext {
  event: HookEvent;
  settings: Settings;
  store: Store;
  checkout: Checkout | undefined;
  project: Project | undefined;
  marks: Marks;
  explain?: Explain;
}

/** Recalled text on its way into a conversation. It takes lines for as long as they fit, its fence included. */
export class Injection {
  readonly given: Entry["seq"][] = [];
  readonly lines: { heading: string; text: string; seqs: Entry["seq"][] }[] = [];
  readonly #withHeadings: string[] = [];
  #heading: string | undefined;
  #freeBytes: number;

  constructor(maxBytes = CLIENT_LIMIT_BYTES) {
    this.#freeBytes = Math.min(maxBytes, CLIENT_LIMIT_BYTES) - fence("").length;
  }

  /** A heading appears only above the first of its lines that fits. */
  add(heading: string, line: string, ...seqs: (number | undefined)[]): boolean {
    const text = !heading || heading === this.#heading ? line : `${heading}\n${line}`;
    // The fence can turn a `<` into a character of three bytes.
    const bytes = Buffer.byteLength(fence(text)) - fence("").length + 1;
    if (bytes > this.#freeBytes) return false;
    this.#freeBytes -= bytes;
    this.#heading = heading;
    this.#withHeadings.push(text);
    const given = seqs.filter((seq) => seq !== undefined);
    this.lines.push({ heading, text: line, seqs: given });
    this.given.push(...given);
    return true;
  }

  /** The hash of each given entry's text, in the order of `given`. It tells later which wording was injected. */
  hashes(store: Store): (number | null)[] {
    return hashesBySeq(store, this.given);
  }

  text(): string {
    return this.lines.length > 0 ? fence(this.#withHeadings.join("\n")) : "";
  }
}

/**
 * When recall for a prompt must end, in `performance.now()` milliseconds, which count from the start of the process.
 * A build often has the cores, so the budget grows by as much as this process has been kept waiting for one.
 */
export function promptDeadline(
  { prompt_budget_ms }: Settings,
  elapsedMs: number = performance.now(),
  { user, system }: NodeJS.CpuUsage = process.cpuUsage(),
): number {
  const slowdown = (1000 * elapsedMs) / (user + system);
  const stretched = Math.min(prompt_budget_ms * slowdown, MOST_STRETCHED_MS);
  return Math.max(prompt_budget_ms, stretched) - CLOSING_MS;
}
