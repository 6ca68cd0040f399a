import { ConfigFile } from "../config/config-file.ts";
import { type FileRecord, newFileRecord } from "../config/file-record.ts";
import { applyChange, type Change, missingFolders, readText, requireWritable } from "../files.ts";
import type { Client } from "./choose.ts";
import { backUp, deleteReceipt, type Receipt, readReceipt, writeReceipt } from "./receipt.ts";

/** The edits to one client's files. Nothing reaches the disk before `apply`. */
export class Plan {
  readonly receipt: Receipt;
  /** Things that the user should hear about, beyond which files change. */
  readonly notices: string[] = [];
  private readonly configs = new Map<string, ConfigFile>();
  private readonly wholeFiles: Change[] = [];

  constructor(
    readonly client: Client,
    readonly home: string,
    /** The home that the client has used so far. If `home` differs, the receipt is moved there. */
    private readonly formerHome = home,
  ) {
    this.receipt = readReceipt(formerHome, client.name);
  }

  config(path: string): ConfigFile {
    const config = this.configs.get(path) ?? new ConfigFile(path, this.receipt.files[path]);
    this.configs.set(path, config);
    return config;
  }

  /** Plans a file's whole text. Undefined deletes it. */
  replace(path: string, after: string | undefined): void {
    this.wholeFiles.push({ path, before: readText(path), after });
  }

  get changes(): Change[] {
    const edited = [...this.configs.values()].map((config) => ({
      path: config.path,
      before: config.before,
      after: finalText(config),
    }));
    return [...edited, ...this.wholeFiles].filter(({ before, after }) => before !== after);
  }

  apply(): Change[] {
    const { changes, receipt } = this;
    for (const { path } of changes) requireWritable(path);
    for (const change of changes) {
      const { path, before } = change;
      const backup = before === undefined ? undefined : backUp(this.home, this.client.name, path, before);
      const record = this.configs.get(path)?.record;
      if (record) receipt.files[path] = recordAfter(change, record, backup);
      receipt.folders = [...new Set([...receipt.folders, ...missingFolders(path)])];
    }
    // The receipt goes first, so that a crash leaves no edit that `uninstall` does not know of.
    writeReceipt(this.home, this.client.name, receipt);
    for (const change of changes) applyChange(change);
    if (this.formerHome !== this.home) deleteReceipt(this.formerHome, this.client.name);
    return changes;
  }
}

/**
 * The text to write, or undefined for no file. Once all our edits are undone, a file that we created is deleted, and
 * one that nobody else edited gets its original bytes back.
 */
function finalText(config: ConfigFile): string | undefined {
  const { before, record, text } = config;
  if (text === (before ?? "")) return before;
  if (record.created && /^\s*(\{\s*\})?\s*$/.test(text)) return undefined;
  const original = record.original && record.written === hashOf(before) ? readText(record.original) : undefined;
  return original !== undefined && config.means(original) ? original : text;
}

function recordAfter({ before, after }: Change, record: FileRecord, backup: string | undefined): FileRecord {
  if (after === undefined) return newFileRecord();
  const isFirstEdit = record.written === undefined;
  const original = isFirstEdit ? backup : record.written === hashOf(before) ? record.original : undefined;
  const created = before === undefined || record.created;
  return { ...record, created, original, written: hashOf(after) };
}

function hashOf(text: string | undefined): string {
  return Bun.SHA256.hash(text ?? "", "hex");
}
