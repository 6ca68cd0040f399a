// Cursor's transcripts do not say where a conversation took place.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fieldsIn } from "../editors/workspace.ts";
import { stringOf } from "../transcripts/json.ts";

/** `project` is a folder of `~/.cursor/projects`. Only the CLI's conversations have their folder noted. */
export function folderOfProject(project: string, conversation: string): string | undefined {
  const chats = join(project, "..", "..", "chats");
  const noted = namesIn(chats).map((hash) => stringOf(fieldsIn(join(chats, hash, conversation, "meta.json")).cwd));
  const [only, other] = noted.some(Boolean)
    ? noted.filter(Boolean)
    : foldersNamed("/", slugOf(project.replace(/.*\//, "")));
  return other ? undefined : only;
}

/** A project's name is its path with dashes for all punctuation, so it is matched against the folders that exist. */
function foldersNamed(parent: string, slug: string): string[] {
  return namesIn(parent).flatMap((name) => {
    const [own, path] = [slugOf(name), join(parent, name)];
    if (own === slug) return existsSync(`${path}/`) ? path : [];
    return slug.startsWith(`${own}-`) ? foldersNamed(path, slug.slice(own.length + 1)) : [];
  });
}

function slugOf(name: string): string {
  return name.replace(/[^A-Za-z\d]+/g, "-").replace(/^-|-$/g, "");
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
