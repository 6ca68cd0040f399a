import { basename, dirname, join } from "node:path";
import { UserError } from "../../../base/errors.ts";
import { badUnit, type Place, type Unit } from "../../import/record.ts";
import type { ReadOptions, Source } from "../../import/source.ts";
import { Fields } from "../../reading/fields.ts";
import { filesUnder, headOf, isFolder } from "../../reading/files.ts";
import { jsonObjects } from "../../reading/json-objects.ts";
import { Allowance, type PackedFile, zippedFiles } from "../../reading/zip.ts";
import { chatgpt } from "./chatgpt.ts";
import { claudeAi } from "./claude-ai.ts";

const MAX_CONVERSATION_MB = 64;
const FAULTS = {
  "too-large": `It is over the limit of ${MAX_CONVERSATION_MB} MB a conversation.`,
  "cut-short": "The file ends in the middle. Download the export again.",
};

/** An export's own files and folders, also when split (`-000`) or downloaded twice (` (1)`). */
const PART = "(conversations|projects|memories)([-_ ][^/]*)?";
const IN_FOLDER = new RegExp(
  String.raw`^(${PART}/){0,2}${PART}\.(json|zip)$|^(${PART}/){1,2}[^/]+\.json$|^User Online Activity/.*\.zip$`,
  "i",
);
const IN_ZIP = new RegExp(String.raw`(^|/)${PART}(/[^/]+)?\.(json|zip)$|(^|/)User Online Activity/.*\.zip$`, "i");
const TELLING_KEY =
  /[^\\]"(chat_messages|mapping|create_time|conversations_memory|project_memories|prompt_template|docs)"\s*:/;

export const chatExport: Source = {
  name: "chat-export",
  title: "a claude.ai or ChatGPT export",
  recognises: (path) => isManifest(path) || partsOf(path).some((part) => isZip(part) || isExportJson(part)),
  async *read(path, { thinking, maxUnpackedBytes }: ReadOptions) {
    const zipOptions = { wanted: IN_ZIP, allowance: new Allowance(maxUnpackedBytes) };
    let files = 0;
    for (const part of partsOf(isManifest(path) ? dirname(path) : path)) {
      const name = basename(part);
      const plain: PackedFile = { name, stream: () => Bun.file(part).stream() };
      try {
        for await (const file of isZip(part) ? zippedFiles(part, name, zipOptions) : [plain]) {
          files++;
          yield* unitsOf(file, thinking);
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
        : `${path} holds no conversations.json, so it is no chat export. Unpack it, and import what it holds.`,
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
const isManifest = (path: string): boolean => /manifest[^/]*\.json$/i.test(path) && /conversations/.test(headOf(path));

function isExportJson(path: string): boolean {
  const head = headOf(path)
    .replace(/^\xef\xbb\xbf/, "")
    .trimStart();
  if (/^\[\s*\]\s*$/.test(head)) return IN_FOLDER.test(basename(path));
  // A lone object could also be the first of our own JSON Lines, which may carry any other field.
  const isOneObject = head.startsWith("{") && !/^\{.*\}[ \t\r]*\n\s*\{/.test(head) && !path.endsWith(".jsonl");
  return (head.startsWith("[") || isOneObject) && TELLING_KEY.test(head);
}

async function* unitsOf(file: PackedFile, thinking: boolean): AsyncGenerator<Unit> {
  let number = 0;
  for await (const piece of jsonObjects(file.stream(), MAX_CONVERSATION_MB << 20)) {
    const place: Place = { file: file.name, record: `item ${++number}` };
    if ("fault" in piece) {
      yield badUnit(place, FAULTS[piece.fault]);
      continue;
    }
    yield {
      place,
      read() {
        const item = Fields.parse(piece.json);
        const dialect = [claudeAi, chatgpt].find((each) => each.recognises(item));
        if (dialect) return dialect.records(item, thinking);
        // ChatGPT lists some conversations by their title alone.
        if (item.has("title")) return [];
        throw new UserError("It is no conversation, project or memory of claude.ai or ChatGPT.");
      },
    };
  }
}
