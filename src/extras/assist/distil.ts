// One reading of a conversation yields its narrative, proposed notes and preferences, whichever of them are on.
import { z } from "zod";
import { fence } from "../../base/fence.ts";
import type { Settings } from "../../base/settings.ts";
import { clip, oneLine } from "../../base/text.ts";
import type { ConversationRow } from "../../knowledge/sessions/conversations.ts";
import { messagesOf } from "../../knowledge/sessions/history.ts";
import { ledgerOf } from "../../knowledge/sessions/ledgers.ts";
import { narrativeId, narrativeOf } from "../../knowledge/sessions/narratives.ts";
import { completeJson } from "../../models/llm/complete.ts";
import type { Payer } from "../../models/llm/meter.ts";
import { requireRoute, routeName } from "../../models/llm/routes.ts";
import { editEntry } from "../../store/entries/edit.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { duplicatesOf, entriesBySeq } from "../../store/entries/lookup.ts";
import { insertEntries } from "../../store/entries/rows.ts";
import { wasPurged } from "../../store/entries/tombstones.ts";
import { propose } from "./proposals.ts";

const MOST = { chars: 48_000, messageChars: 2000, proposals: 5, proposalChars: 1000, narrativeChars: 2000 };

const WANTED = {
  narrative: `"narrative": one paragraph on what was wanted, what was tried, why, and where it was left`,
  distil: `"notes": up to ${MOST.proposals} of {"kind": "decision" | "gotcha" | "note", "text": "one self-contained point"}, only for what will still matter in a month`,
  preferences: `"preferences": up to ${MOST.proposals} of {"text": "a lasting preference of the user", "quote": "the user's exact words that state it"}`,
};
const TEXT = z.string().trim().min(1);
const REPLY = z.object({
  narrative: z.string().trim().nullish(),
  notes: z.array(z.object({ kind: z.enum(["decision", "gotcha", "note"]).catch("note"), text: TEXT })).default([]),
  preferences: z.array(z.object({ text: TEXT, quote: TEXT })).default([]),
});

export function distilUses({ llm_uses }: Settings): (keyof typeof WANTED)[] {
  return (Object.keys(WANTED) as (keyof typeof WANTED)[]).filter((use) => llm_uses.includes(use));
}

export interface Distilled {
  narrative: string | null;
  proposed: number;
}

export function hasUnreadMessages({ store }: Payer, conversation: string): boolean {
  const read = store.value<number>("SELECT last_message FROM distilled WHERE conversation = ?", conversation) ?? 0;
  return (messagesOf(store, conversation).at(-1) ?? 0) > read;
}

export async function distil(conversation: ConversationRow, payer: Payer): Promise<Distilled> {
  const { store, settings } = payer;
  const { id, project } = conversation;
  const uses = distilUses(settings);
  const messages = entriesBySeq(store, messagesOf(store, id));
  if (messages.length === 0) return { narrative: null, proposed: 0 };
  const system = `Read this conversation between a user and a coding agent. Reply with one JSON object alone, with these keys:
${uses.map((use) => WANTED[use]).join(";\n")}.\nState only what the conversation shows. A list may be empty.`;
  const prompt = fence([ledgerOf(store, id)?.text, transcriptOf(messages)].filter(Boolean).join("\n\n"));
  const reply = await completeJson("summary", { system, prompt }, REPLY, payer);

  const said = messages.flatMap(({ speaker, text }) => (speaker === "user" ? oneLine(text) : []));
  const stated = reply.preferences.filter(({ quote }) => said.some((text) => text.includes(oneLine(quote))));
  const drafts = [
    ...(uses.includes("distil") ? reply.notes.slice(0, MOST.proposals) : []),
    ...(uses.includes("preferences") ? stated.slice(0, MOST.proposals) : []).map(({ text }) => ({
      kind: "preference" as const,
      text,
    })),
  ].map(({ kind, text }) => ({ project, kind, text: clip(text, MOST.proposalChars) }));
  return store.write(() => {
    const standing = new Set(messagesOf(store, id));
    // A message that was forgotten during the model call must not come back through the model's reply.
    if (messages.some(({ seq }) => !standing.has(seq))) return { narrative: null, proposed: 0 };
    store.run("INSERT OR REPLACE INTO distilled VALUES (?, ?)", id, messages.at(-1)?.seq ?? 0);
    const fresh = drafts.filter((draft) => duplicatesOf(store, draft).length === 0 && !wasPurged(store, draft));
    return {
      narrative:
        uses.includes("narrative") && reply.narrative ? saveNarrative(conversation, reply.narrative, payer) : null,
      proposed: fresh.filter((draft) => propose(store, { ...draft, conversation: id })).length,
    };
  });
}

/** The conversation as text for the model. A long one is cut to its start and its end. */
function transcriptOf(messages: Entry[]): string {
  const whole = messages.map(({ speaker, text }) => `${speaker}: ${clip(oneLine(text), MOST.messageChars)}`).join("\n");
  if (whole.length <= MOST.chars) return whole;
  return `${whole.slice(0, MOST.chars / 4)}\n[…]\n${whole.slice(-MOST.chars * 0.75)}`.toWellFormed();
}

function saveNarrative(conversation: ConversationRow, story: string, { store, settings }: Payer): string | null {
  const { id: session, project, branch, last_at } = conversation;
  const author = routeName(requireRoute("summary", settings));
  const text = `As a language model tells it: ${clip(story, MOST.narrativeChars)}`;
  // The narrative is dated just before the ledger, so that a brief or a recap finds the ledger first.
  const dates = { created_at: last_at - 1, updated_at: last_at - 1 };
  const draft = { id: narrativeId(session), project, kind: "diary" as const, text, session, author, branch, ...dates };
  const before = narrativeOf(store, session);
  if (before?.pinned || (before && before.state !== "active") || wasPurged(store, draft)) return null;
  if (before) editEntry(store, before, { change: { text }, action: "revise", author });
  else insertEntries(store, [draft]);
  return draft.id;
}
