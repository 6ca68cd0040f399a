import { basename, dirname, join } from "node:path";
import { UserError } from "../../../../base/errors.ts";
import { badUnit, type ImportRecord } from "../../import-record.ts";
import type { ReadOptions, Source } from "../../import-source.ts";
import { Fields } from "../../reading/fields.ts";
import { filesUnder, headOf, isFolder } from "../../reading/files.ts";
import { objectUnits } from "../../reading/json-objects.ts";
import { type PackedFile, UnpackLimit, zippedFiles } from "../../reading/zip.ts";
import { chatgpt } from "./chatgpt.ts";
import { claudeAi } from "./claude-ai.ts";

/** An export's own files and folders, also when split (`-000`) or downloaded twice (` (1)`). */
const PART = "(conversations|projects|memories)([-_ ][^/]*)?";
const FILE = String.raw`${PART}\.(json|zip)|(projects|memories)([-_ ][^/]*)?/[^/]+\.json|User Online Activity/.*\.zip`;
const IN_FOLDER = new RegExp(`^(${PART}/)?(${FILE})$`, "i");
const IN_ZIP = new RegExp(`/(${FILE})$`, "i");
const EXPORT_KEY =
  /[^\\]"(chat_messages|mapping|create_time|conversations_memory|project_memories|prompt_template|docs)"\s*:/;

export const chatExport: Source = {
  name: "chat-export",
  title: "a claude.ai or ChatGPT export",
  recognises: (path) =>
    isManifest(path) || isZip(path) || partsOf(path).some((part) => isExportJson(part) || isZipOfChats(part)),
  async *read(path, { thinking, maxUnpackedBytes }: ReadOptions) {
    const zipOptions = { wanted: IN_ZIP, limit: new UnpackLimit(maxUnpackedBytes) };
    let files = 0;
    for (const part of partsOf(isManifest(path) ? dirname(path) : path)) {
      const name = basename(part);
      const plain: PackedFile = { name, stream: () => Bun.file(part).stream() };
      try {
        for await (const file of isZip(part) ? zippedFiles(part, name, zipOptions) : [plain]) {
          files++;
          yield* objectUnits(file.stream(), (json) => recordsOf(json, thinking), file.name);
        }
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        files++;
        yield badUnit({}, error.message);
      }
    }
    if (files > 0) return;
    throw new UserError(
      isManifest(path)
        ? `${path} only lists an export's parts. Download them into its folder, then import it again.`
        : `${path} holds no conversations.json, so it is no chat export. Unpack it, or name its source with --from.`,
    );
  },
};

function partsOf(path: string): string[] {
  if (!isFolder(path)) return [path];
  return [...filesUnder(path, /\.(json|zip)$/i, 2)]
    .filter((name) => IN_FOLDER.test(name))
    .map((name) => join(path, name));
}

const isZip = (path: string): boolean => headOf(path).startsWith("PK\x03\x04");
// A folder of notes may well hold a projects.zip.
const isZipOfChats = (path: string): boolean =>
  /\/(conversations|User Online Activity\/)[^/]*$/i.test(path) && isZip(path);
const isManifest = (path: string): boolean => /manifest[^/]*\.json$/i.test(path) && /conversations/.test(headOf(path));

function isExportJson(path: string): boolean {
  const head = headOf(path)
    .replace(/^\xef\xbb\xbf/, "")
    .trimStart();
  if (/^\[\s*\]\s*$/.test(head)) return IN_FOLDER.test(basename(path));
  // A lone object could also be the first of our own JSON Lines, which may carry any other field.
  const isOneObject = head.startsWith("{") && !/^\{.*\}[ \t\r]*\n\s*\{/.test(head) && !path.endsWith(".jsonl");
  return (head.startsWith("[") || isOneObject) && EXPORT_KEY.test(head);
}

function recordsOf(json: string, thinking: boolean): ImportRecord[] {
  const item = Fields.parse(json);
  const dialect = [claudeAi, chatgpt].find((each) => each.recognises(item));
  if (dialect) return dialect.records(item, thinking);
  // ChatGPT lists some conversations by their title alone.
  if (item.has("title")) return [];
  throw new UserError("It is no conversation, project or memory of claude.ai or ChatGPT.");
}
