import { existsSync, mkdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { fileRecord } from "../config/file-record.ts";
import { readText, writeAtomically } from "../files.ts";
import { agentNamed } from "../registry.ts";

export const HOOK_SCOPES = ["user", "project", "none"] as const;

const receipt = z.object({
  hookScope: z.enum(HOOK_SCOPES).default("user"),
  hookProjects: z.array(z.string()).default(() => []),
  wantsSkill: z.boolean().default(true),
  wantsCollab: z.boolean().default(false),
  keepsBuiltinMemory: z.boolean().default(true),
  /** The user had allowed our tools before `setup` did. */
  foundAllowRule: z.boolean().optional(),
  /** Each skill and agent as we last shipped it: the base of the next three-way merge. */
  shipped: z.record(z.string(), z.string()).default(() => ({})),
  files: z.record(z.string(), fileRecord).default(() => ({})),
  /** The plugins that call our hook, wherever one was ever written. */
  plugins: z.array(z.string()).default(() => []),
  folders: z.array(z.string()).default(() => []),
});

/** What `setup` was asked for and did for one client, so that later runs repeat it and `uninstall` undoes it. */
export type Receipt = z.infer<typeof receipt>;

export function receiptPath(home: string, client: string): string {
  const pathOf = (name: string): string => join(home, "clients", `${name}.json`);
  // A client that was set up under its former name keeps that receipt.
  const former = agentNamed(client)?.formerName;
  return former && existsSync(pathOf(former)) && !existsSync(pathOf(client)) ? pathOf(former) : pathOf(client);
}

export function readReceipt(home: string, client: string): Receipt {
  const path = receiptPath(home, client);
  const text = readText(path) ?? "{}";
  try {
    return receipt.parse(JSON.parse(text));
  } catch (cause) {
    throw new UserError(`${path}, the record of what setup did, is damaged. Delete it and run this again.`, { cause });
  }
}

export function writeReceipt(home: string, client: string, value: Receipt): void {
  const path = receiptPath(home, client);
  const text = `${JSON.stringify(receipt.parse(value), null, 2)}\n`;
  if (text !== readText(path)) writePrivately(path, text);
}

export function deleteReceipt(home: string, client: string): void {
  for (const name of [client, agentNamed(client)?.formerName ?? []].flat())
    rmSync(receiptPath(home, name), { force: true });
}

export function backupFolder(home: string): string {
  return join(home, "backups", "clients");
}

/** Saves a copy of a client's file, and returns the copy's path. */
export function backUp(home: string, client: string, path: string, text: string): string {
  const time = new Date().toISOString().replaceAll(/[-:]/g, "");
  const copy = join(backupFolder(home), `${time}-${client}-${Bun.hash(path).toString(36)}-${basename(path)}`);
  writePrivately(copy, text);
  return copy;
}

// Client configs can hold API keys.
function writePrivately(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeAtomically(path, text);
}
