import { count } from "../../base/text.ts";
import { isoTime } from "../../base/time.ts";
import type { ConversationRow } from "../../knowledge/sessions/conversations.ts";
import { injectionsInto } from "../../knowledge/sessions/history.ts";
import { type AsInjected, asInjected } from "../../knowledge/sessions/injected-wording.ts";
import { entryBySeq } from "../../store/entries/lookup.ts";
import type { Context, Style } from "../operation.ts";
import { type EntryView, entryLines, viewOf } from "../view.ts";
import { WORDING_NOTES } from "./wording-notes.ts";

/** What one hook injected. Each entry has the text that it had then. */
export interface InjectedView {
  at: string;
  event: string;
  entries: (EntryView & Pick<AsInjected, "wording">)[];
  /** How many other injected entries are no longer stored. */
  gone: number;
}

export function injectedViews({ id, root }: ConversationRow, context: Context): InjectedView[] {
  const { store } = context;
  return injectionsInto(store, id).map(({ at, event, given }) => {
    const entries = given.flatMap(({ seq, hash }) => {
      const entry = entryBySeq(store, seq);
      if (!entry) return [];
      const { wording, text } = asInjected(store, entry, { at, root, hash });
      return { ...viewOf({ ...entry, text }, context), wording };
    });
    return { at: isoTime(at), event, entries, gone: given.length - entries.length };
  });
}

export function injectedLines({ entries, gone }: InjectedView, style: Style): string {
  const lines = entries.map((entry) => {
    const note = WORDING_NOTES[entry.wording];
    return entryLines([entry], style).trimEnd() + (note ? `\n  ${style.paint("warning", note)}` : "");
  });
  if (gone > 0) lines.push(style.paint("warning", `No longer stored: ${count(gone, "entry", "entries")}.`));
  return lines.join("\n");
}
