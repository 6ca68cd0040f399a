import { FORMAT_VERSION } from "../exchange/fields.ts";
import type { JoinedLink } from "../exchange/wire.ts";
import type { Blob } from "./clone.ts";

// The files on the remote. Each is one record in the form of a line of an export, so that git can store it as a delta.

export const FORMAT = { path: "moorline-format", text: `${FORMAT_VERSION}\n` };
export const EVERY_PROJECT = "global";

const ID = "[0-9a-f]{24}";
const OWNED = new RegExp(`^(entries|facts)/(${ID}|${EVERY_PROJECT})/[0-9a-f]{2}/(${ID})\\.json$`);
const LINK = new RegExp(`^links/[0-9a-f]{2}/(${ID})-[a-z_]+-(${ID})\\.json$`);
const SINGLE = new RegExp(`^(projects|purged)/(${ID})(?:\\.json)?$`);

export interface RemoteFile {
  type: "entries" | "facts" | "links" | "projects" | "purged";
  path: string;
  blob: Blob;
  id: string;
  /** The id that its project has on the machine that first sent it. */
  owner?: string;
  /** A link's other end. */
  to?: string;
}

/** Parses the remote's paths into records. Files with any other name are ignored. */
export function remoteFiles(tree: Map<string, Blob>): RemoteFile[] {
  return [...tree].flatMap(([path, blob]): RemoteFile | [] => {
    const [, type, owner, id] = OWNED.exec(path) ?? [];
    if (id) return { type: type as RemoteFile["type"], path, blob, id, owner };
    const [, from, to] = LINK.exec(path) ?? [];
    if (from) return { type: "links", path, blob, id: from, to };
    const [, kind, single] = SINGLE.exec(path) ?? [];
    return single ? { type: kind as RemoteFile["type"], path, blob, id: single } : [];
  });
}

export function ownedPath(type: "entries" | "facts", owner: string, id: string): string {
  return `${type}/${owner}/${id.slice(0, 2)}/${id}.json`;
}

export function linkPath({ from, type, to }: JoinedLink): string {
  return `links/${from.slice(0, 2)}/${from}-${type}-${to}.json`;
}

export function fileText(fields: object): string {
  return `${JSON.stringify(fields, null, 1)}\n`;
}
