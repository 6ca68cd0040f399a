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
  remote?: string;
}

/** The beginning that the conversation's first hook saved in its marks, searched for in every home. */
export function markedBeginning(homes: Homes, conversation: string): Beginning | undefined {
  for (const home of allHomes(homes).reverse()) {
    const folder = readMarks(home, conversation).beganIn;
    if (!folder) continue;
    const routed = homeAt(homes, folder);
    // A removed worktree cannot be traced to its repository's route, so keep the routed home that has the marks.
    return { folder, home: existsSync(folder) || home === homes.mainHome ? routed : home };
  }
  return undefined;
}

/** The conversation and starting folder that a transcript states. Undefined if it names no folder or has no reader. */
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

/** `folderFor` for the MCP server, which knows only the conversation's id. */
export function folderOfConversation(conversation: string | undefined, cwd: string): string {
  const homes = loadHomes();
  const beginning = conversation && homes.routes.length > 0 ? markedBeginning(homes, conversation) : undefined;
  return beginning ? folderFor(homes, beginning, cwd) : cwd;
}
