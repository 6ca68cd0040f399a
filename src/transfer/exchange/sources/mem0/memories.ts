import { join } from "node:path";
import { derivedId } from "../../../../base/ids.ts";
import { MAX_LABEL_CHARS } from "../../../../base/limits.ts";
import { clip } from "../../../../base/text.ts";
import { DAY_MS } from "../../../../base/time.ts";
import type { Kind, State } from "../../../../store/entries/entry.ts";
import { originOf, readRemotes } from "../../../../store/projects/aliases.ts";
import { locateCheckout } from "../../../../store/projects/checkout.ts";
import type { EntryRecord, Owner, Warn } from "../../import-record.ts";
import type { ReadOptions } from "../../import-source.ts";
import { Fields } from "../../reading/fields.ts";
import { isFolder } from "../../reading/files.ts";
import { mirror } from "../../reading/mirror.ts";
import { settingsIn } from "../../reading/settings.ts";

const KINDS = new Map<string | undefined, Kind>([
  ["decision", "decision"],
  ["preference", "preference"],
  ["user_preference", "preference"],
  ["session_summary", "diary"],
  ["compact_summary", "diary"],
]);
const STATES = new Map<string | undefined, State | "deleted">([
  ["superseded", "superseded"],
  ["merged", "superseded"],
  ["archived", "archived"],
  ["paused", "archived"],
  ["deleted", "deleted"],
]);

/** OpenMemory's database has the same ids as its export and its vector store, but without dashes. */
const idOf = (id: string): string => derivedId("mem0", id.replaceAll("-", ""));

/** Turns memories into entries, from whichever of mem0's stores and exports they come. */
export class Memories {
  readonly #seen = new Set<string>();
  readonly #owners = new Map<string, Owner>();
  #firstUser: string | undefined;
  #foldersBySlug: Map<string | undefined, string> | undefined;

  constructor(private readonly options: ReadOptions) {}

  /** `given` has `id` and `memory`, and its metadata either beside them or in `metadata`. */
  records(given: object, warn: Warn): EntryRecord[] {
    const memory = flattened(given);
    const id = memory.required("id");
    const state = STATES.get(memory.text("lifecycle_state"));
    const isRepeat = this.#seen.has(idOf(id));
    this.#seen.add(idOf(id));
    if (isRepeat || state === "deleted") return [];
    const user = memory.text("user_id");
    this.#firstUser ??= user;
    if (user && user !== this.#firstUser)
      warn("This store is about several users. A tag such as user:NAME tells them apart.");
    const type = memory.text("type");
    const author = memory.text("agent_id");
    const successor = memory.text("replaced_by");
    // A memory holds until the end of its last day.
    const hasExpired = (memory.time("expiration_date") ?? Number.POSITIVE_INFINITY) + DAY_MS <= Date.now();
    return mirror(idOf(id), {
      ...this.#ownerOf(memory),
      kind: KINDS.get(type) ?? "note",
      text: memory.text("memory"),
      source: `mem0:${id}`,
      tags: [
        ...["categories", "category", "tags"].flatMap((name) => memory.words(name)),
        KINDS.has(type) ? undefined : type,
        user && `user:${user}`,
      ],
      author: author && clip(author, MAX_LABEL_CHARS),
      session: memory.text("run_id") ?? memory.text("session_id"),
      state: successor ? "superseded" : (state ?? (hasExpired ? "archived" : "active")),
      superseded_by: successor && idOf(successor),
      created_at: memory.time("created_at"),
      updated_at: memory.time("updated_at"),
    });
  }

  /** mem0 has no projects. Its plugin for coding agents keeps one in `app_id`, and other programs in the metadata. */
  #ownerOf(memory: Fields): Owner {
    const project = ["app_id", "project", "project_id", "project_name"].map((name) => memory.text(name)).find(Boolean);
    if (!project) return { global: true };
    return this.#owners.getOrInsertComputed(project, () => ({ project, folder: this.#folderOf(project) }));
  }

  /** The plugin calls a project `owner-repository` after its remote, unless its map of folders says otherwise. */
  #folderOf(project: string): string | undefined {
    const { home, folders } = this.options;
    const mapped = Object.entries(settingsIn(join(home, ".mem0/project_map.json")).values);
    const folder = mapped.find(([path, name]) => name === project && path.startsWith("/") && isFolder(path))?.[0];
    this.#foldersBySlug ??= new Map(folders.filter(isFolder).map((each) => [remoteSlug(each), each]));
    return folder ?? this.#foldersBySlug.get(project.toLowerCase());
  }
}

function remoteSlug(folder: string): string | undefined {
  const { git } = locateCheckout(folder);
  const origin = git && originOf(readRemotes(git.commonDir) ?? []);
  return origin?.split("/").slice(-2).join("-");
}

/** The Node library writes `createdAt` for `created_at`. */
function flattened(given: object): Fields {
  const fields = [new Fields(given).child("metadata").values, given].flatMap((each) => Object.entries(each));
  const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const filled = fields.filter(([, value]) => value !== null && value !== undefined);
  return new Fields(Object.fromEntries(filled.map(([name, value]) => [snakeCase(name), value])));
}
