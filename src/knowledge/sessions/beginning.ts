// A conversation stays in the home of the folder that it began in, wherever it goes afterwards.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { agentNamed } from "../../agents/registry.ts";
import type { Conversation } from "../../agents/transcripts/types.ts";
import { allHomes, type Homes, loadHomes } from "../../base/settings.ts";
import { homeAt } from "../../store/projects/homes.ts";
import { readMarks } from "./marks.ts";

export interface Beginning {
  folder: string;
  home: string;
}

/** What the conversation's first hook noted, in whichever home that was. */
export function markedBeginning(homes: Homes, conversation: string): Beginning | undefined {
  for (const home of allHomes(homes).reverse()) {
    const folder = readMarks(home, conversation).beganIn;
    if (!folder) continue;
    const routed = homeAt(homes, folder);
    // A worktree that was removed no longer shows which repository it was of.
    return { folder, home: existsSync(folder) || home === homes.mainHome ? routed : home };
  }
  return undefined;
}

/** What a transcript says of its own start. Nothing if it names no folder, or its agent has no reader. */
export async function statedBeginning(
  client: string,
  path: string,
): Promise<(Conversation & { cwd: string }) | undefined> {
  const reader = await agentNamed(client)?.history?.loadReader();
  for await (const { conversation } of reader?.read(path) ?? []) {
    if (conversation?.cwd) return { ...conversation, cwd: resolve("/", conversation.cwd) };
  }
  return undefined;
}

/** The folder to act in. A conversation that has moved into another home's folder acts where it began. */
export function folderFor(homes: Homes, beginning: Beginning, cwd: string): string {
  return homeAt(homes, cwd) === beginning.home ? cwd : beginning.folder;
}

/** The same, for a server, which knows of a conversation only its id. */
export function folderOfConversation(conversation: string | undefined, cwd: string): string {
  const homes = loadHomes();
  const beginning = conversation && homes.routes.length > 0 ? markedBeginning(homes, conversation) : undefined;
  return beginning ? folderFor(homes, beginning, cwd) : cwd;
}
