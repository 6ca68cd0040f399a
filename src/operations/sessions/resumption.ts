// The command that takes a person back into a conversation.
import { existsSync } from "node:fs";
import { findTranscripts, locateTranscript } from "../../agents/history.ts";
import { agentNamed, agentsWith, titleOf } from "../../agents/registry.ts";
import { UserError } from "../../base/errors.ts";
import { fence } from "../../base/fence.ts";
import { clip, listed, oneLine } from "../../base/text.ts";
import { archivedRows } from "../../knowledge/sessions/archive.ts";
import {
  type ConversationRow,
  isRunning,
  lineageOf,
  requireConversation,
} from "../../knowledge/sessions/conversations.ts";
import { messagesOf } from "../../knowledge/sessions/history.ts";
import { ledgerOf } from "../../knowledge/sessions/ledgers.ts";
import type { Store } from "../../store/db/store.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import { foldersOf } from "../../store/projects/projects.ts";
import type { Context, ProgramToStart } from "../operation.ts";

/** About 2,000 tokens in all. The closing message may be longer than the others, as it sums up. */
const HAND_OFF = { messages: 60, chars: 6000, each: 600, last: 2000 };
const SPEAKERS = ["user", "script", "plan", "assistant"];
const OPENING_ROWS = 5;

export interface Resumption extends ProgramToStart {
  session: string;
  client: string;
  /** The first prompt, if a new conversation is started. */
  hand_off: string | null;
  warnings: string[];
}

export async function resumptionOf(given: string, wanted: string | undefined, context: Context): Promise<Resumption> {
  const { store, settings } = context;
  // A subagent cannot be resumed by itself.
  const conversation = requireConversation(store, lineageOf(store, requireConversation(store, given).id).at(-1) ?? "");
  const { id, client } = conversation;
  const name = wanted ?? client;
  const program = agentNamed(name)?.program;
  const others = listed(
    agentsWith("program").map((agent) => agent.name),
    "or",
  );
  if (!program) {
    throw new UserError(`${titleOf(name)} has no command that reopens a conversation. Hand it on with --in ${others}.`);
  }
  const isKept = name === client && hasTranscript(store, conversation);
  const handOff = wanted && !isKept ? handOffOf(store, conversation) : null;
  // The id came from a transcript, and must not pass for an option.
  if (!handOff && !/^\w[\w.:-]*$/.test(id)) throw new UserError(`That id cannot be resumed. Use --in ${others}.`);
  const began = await firstFolder(store, conversation);
  const places = began ? [began, conversation.root, ...foldersOf(store, conversation.project)] : [];
  const folder = places.find((place) => existsSync(`${place}/`)) ?? context.cwd;
  const warnings = [
    folder !== began &&
      `${began ? `${oneLine(began)} is gone` : "Its folder is not known"}, so this starts in ${oneLine(folder)}.`,
    !handOff && !isKept && `${titleOf(client)} seems to have deleted it. If so, --in ${client} starts on a hand-off.`,
    isRunning(conversation, settings.running_minutes) && "That conversation may still be running.",
  ];
  return {
    session: id,
    client: name,
    folder,
    command: [program.command, ...(handOff ? program.start(handOff) : program.resume(id))],
    hand_off: handOff,
    warnings: warnings.flatMap((warning) => warning || []),
  };
}

function hasTranscript(store: Store, { id, client, path }: ConversationRow): boolean {
  if (path && locateTranscript(client, path)) return true;
  const keys = store.column<string>("SELECT key FROM transcripts WHERE conversation = ?", id);
  return findTranscripts(client).some(({ key }) => keys.includes(key));
}

/** Agents look for a conversation under the folder that it began in, which may lie below its root. */
async function firstFolder(store: Store, { id, client, root }: ConversationRow): Promise<string | undefined> {
  const rows = archivedRows(store, id).take(OPENING_ROWS);
  const reader = await agentNamed(client)?.history?.loadReader();
  const opening = await reader?.readArchive(rows.map(({ json }) => json).toArray());
  // The root of a conversation that names no folder is `/`, which is no place to start an agent.
  return opening?.conversation?.cwd ?? opening?.turns[0]?.cwd ?? (root === "/" ? undefined : root);
}

function handOffOf(store: Store, { id, client }: ConversationRow): string {
  const spoken = entriesBySeq(store, messagesOf(store, id).slice(-HAND_OFF.messages))
    .filter(({ speaker }) => SPEAKERS.includes(speaker ?? ""))
    .reverse();
  const ledger = ledgerOf(store, id)?.text;
  if (!ledger && spoken.length === 0) {
    throw new UserError("Nothing of that conversation is stored, so there is nothing to hand on.");
  }
  let room = HAND_OFF.chars;
  const latest = spoken
    .map(({ speaker, text }, index) => `${speaker}: ${clip(text, index === 0 ? HAND_OFF.last : HAND_OFF.each)}`)
    .filter((line) => {
      room -= line.length;
      return room >= 0;
    });
  const record = [ledger, `Conversation ${id} ended like this:`, ...latest.reverse()].filter(Boolean).join("\n\n");
  // In a prompt, agents take `@PATH` as an order to attach that file.
  const inert = record.replace(/(?<!\w)@/g, "＠");
  return `This work was begun in ${titleOf(client)}, and its record follows. Where does it stand, and what is next?\n${fence(inert)}`;
}
