import { basename, join } from "node:path";
import type { Environment } from "../../base/settings.ts";
import { desktopAppFolder } from "../locations.ts";

export function userFolder(env: Environment): string {
  return join(desktopAppFolder(env), "Code", "User");
}

/** The workspace's folder of state, given the path of one of its conversations. */
export function storageOf(transcript: string): string | undefined {
  return /^(.*)\/(?:GitHub\.copilot-chat\/transcripts|chatSessions)\/[^/]+$/i.exec(transcript)?.[1];
}

export function idOf(transcript: string): string {
  return basename(transcript).replace(/\.jsonl?$/, "");
}

export function isSavedChat(transcript: string): boolean {
  return /\/chatSessions\/[^/]+$/.test(transcript);
}
