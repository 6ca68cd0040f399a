import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { claudeFolder } from "../../../agents/claude/folder.ts";
import { expandTilde, isFullPath, physicalPath } from "../../../base/paths.ts";
import type { Environment } from "../../../base/settings.ts";
import type { Owner } from "../import-record.ts";
import type { Source } from "../import-source.ts";
import { filesUnder, headOf, isFolder } from "../reading/files.ts";
import { titled } from "../reading/mirror.ts";
import { settingsIn } from "../reading/settings.ts";
import { noteUnits } from "./markdown.ts";

const INDEX = "MEMORY.md";
const USUAL_FOLDER = /\/projects\/[^/]+\/memory$/;
const POINTER = /^[ \t]*[-*] .{0,300}\]\([^()\n]+\.md\).*\n?/gm;

export const claudeMemory: Source = {
  name: "claude-memory",
  title: "Claude Code's memory",
  usualPlaces: ({ env }) => {
    const projects = join(claudeFolder(env), "projects");
    return [memoryFolders(projects).length > 0 ? projects : commonFolder(env)];
  },
  recognises: (path) => memoryFolders(path).length > 0,
  *read(path, { env }) {
    const common = commonFolder(env);
    const isAll = common && path === physicalPath(join(claudeFolder(env), "projects"));
    for (const folder of new Set([...memoryFolders(path), ...(isAll ? [common] : [])])) {
      const owner = USUAL_FOLDER.test(folder) ? ownerOf(dirname(folder)) : { global: folder === common };
      const units = noteUnits(folder, ({ file, data, body }) => {
        const type = data.child("metadata").text("type") ?? data.text("type");
        return {
          ...owner,
          author: "claude",
          kind: type === "user" || type === "feedback" ? "preference" : "note",
          text: file === INDEX ? beyondPointers(body) : titled(data.text("description"), body),
          ...(data.has("name") && { topic: data.text("name") }),
          ...(type && { tags: [type] }),
        };
      });
      for (const { place, read } of units) yield { place: { file: join(folder, place.file ?? "") }, read };
    }
  },
};

/** The folder that the user's settings give all projects, in place of one each. */
function commonFolder(env: Environment): string | undefined {
  const folder = settingsIn(join(claudeFolder(env), "settings.json")).text("autoMemoryDirectory");
  return folder && isFullPath(folder) ? physicalPath(expandTilde(folder, env)) : undefined;
}

/** Takes Claude Code's own folder, or any below it down to one project's memory. */
function memoryFolders(path: string): string[] {
  // The setting `autoMemoryDirectory` can put a memory folder anywhere, so one is also recognised by its index.
  if (headOf(join(path, INDEX)).match(POINTER)) return [path];
  const projects = basename(path) === "projects" ? path : join(path, "projects");
  const below = childrenOf(projects).map((slug) => join(projects, slug, "memory"));
  return [path, join(path, "memory"), ...below].filter(
    (folder) => USUAL_FOLDER.test(folder) && !filesUnder(folder, /\.md$/).next().done,
  );
}

/** The index mostly points at the other files, but older versions wrote the notes into it. */
function beyondPointers(index: string): string {
  const rest = index.replace(POINTER, "");
  return /^[ \t]*[^#\s]/m.test(rest) ? rest : "";
}

/**
 * Finds the project of a folder under `projects`. Its name is the project's path with a dash for every character but
 * letters and digits, so it cannot simply be decoded.
 */
function ownerOf(projectFolder: string): Owner {
  const slug = basename(projectFolder);
  const folder = folderInTranscripts(projectFolder) ?? folderOnDisk("/", slug);
  return folder ? { folder } : { project: slug.replace(/^-+/, "") || "root" };
}

function folderInTranscripts(projectFolder: string): string | undefined {
  for (const name of filesUnder(projectFolder, /\.jsonl$/, 0)) {
    const cwd = /"cwd":"([^"\\]+)"/.exec(headOf(join(projectFolder, name)))?.[1];
    if (cwd) return Buffer.from(cwd, "latin1").toString();
  }
  return undefined;
}

// Searches the disk for the folder with this slug, since Claude Code deletes old transcripts but keeps the memory.
function folderOnDisk(parent: string, slug: string): string | undefined {
  for (const folder of childrenOf(parent).map((name) => join(parent, name))) {
    const start = folder.replace(/[^a-zA-Z0-9]/g, "-");
    const found = start === slug ? folder : slug.startsWith(`${start}-`) && folderOnDisk(folder, slug);
    if (found && isFolder(found)) return found;
  }
  return undefined;
}

function childrenOf(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}
