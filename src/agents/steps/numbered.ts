// For formats whose messages have no ids of their own, or other ids in each of an agent's stores.
import { digest } from "../transcripts/json.ts";
import type { Voice } from "../transcripts/types.ts";
import type { ResultStep, Step } from "./step.ts";

/** What an id may be made from: the lengths of the words. A secret among them could be guessed from a hash of the text. */
export function outlineOf(text: string): string {
  return text.trim().replace(/\S+/g, (word) => String(word.length));
}

/** The id of a message, from its outline and how many before it had the same. */
export function idOfWords(conversation: string, voice: string, text: string, repeats = 0): string {
  return digest(conversation, voice, outlineOf(text), String(repeats));
}

/** Collects a conversation's steps. Times only go forward, since the order of messages and calls is taken from them. */
export class StepList {
  readonly steps: Step[];
  readonly #repeats = new Map<string, number>();
  readonly #conversation: string;
  #at: number;

  constructor(start: Extract<Step, { type: "start" }> & { at: number }) {
    this.steps = [start];
    this.#conversation = start.id;
    this.#at = start.at;
  }

  said(voice: Voice, text: string, at?: number): void {
    if (!text.trim()) return;
    const id = this.#idOf(voice, text, voice === "user" && at === undefined);
    this.steps.push({ type: "said", id, at: this.#timeOf(at), voice, text: text.trim() });
  }

  called(name: string, input: unknown, result: Partial<ResultStep> = {}, at?: number): void {
    const call = this.#idOf(name, JSON.stringify(input ?? null));
    this.steps.push(
      { type: "call", call, at: this.#timeOf(at), name, input },
      { type: "result", id: `${call}:result`, call, output: "", failed: false, ...result },
    );
  }

  /** A hook knows only the first id of an outline. Where no time shows a pause, that must exclude the repeats too. */
  #idOf(kind: string, text: string, isUndatedPrompt = false): string {
    const first = idOfWords(this.#conversation, kind, text);
    const repeats = this.#repeats.get(first) ?? 0;
    this.#repeats.set(first, repeats + 1);
    if (repeats === 0) return first;
    return isUndatedPrompt ? `${first}+${repeats}` : idOfWords(this.#conversation, kind, text, repeats);
  }

  #timeOf(stated = 0): number {
    this.#at = Math.max(stated, this.#at + 1);
    return this.#at;
  }
}
