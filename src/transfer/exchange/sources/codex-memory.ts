import { join } from "node:path";
import { codexFolder } from "../../../agents/codex/folder.ts";
import { folderOfMemory, TASK_GROUP } from "../../../agents/codex/memory.ts";
import { derivedId } from "../../../base/ids.ts";
import { parseUtcTime } from "../../../base/time.ts";
import type { Kind } from "../../../store/entries/entry.ts";
import type { EntryRecord } from "../import-record.ts";
import type { Source } from "../import-source.ts";
import { filesUnder, isFile, modifiedAt, readText } from "../reading/files.ts";
import { mirror } from "../reading/mirror.ts";
import { settingsIn } from "../reading/settings.ts";

/** Codex gathers many memories in one file, each under a heading. */
const SECTIONS: Record<string, RegExp> = { "MEMORY.md": TASK_GROUP, "raw_memories.md": /^(?=## Thread )/m };
const BOOKKEEPING =
  /^(## Thread .*|(thread_id|updated_at|cwd|rollout_path|rollout_summary_file|git_branch): .*|v\d+)\n/gm;
const NOTHING_YET = /^# Raw Memories\s+(Merged stage-1 .*|No raw memories yet\.)\s*$/;

export const codexMemory: Source = {
  name: "codex-memory",
  title: "Codex's memories",
  usualPlaces: ({ env }) => [memoriesOfHome(codexFolder(env))],
  recognises: (path) => memoriesIn(path) !== undefined,
  *read(path) {
    const folder = memoriesIn(path) ?? path;
    for (const file of filesUnder(folder, /\.md$/)) {
      if (!/^(skills|extensions)\/|^phase\d/.test(file)) yield { place: { file }, read: () => recordsOf(folder, file) };
    }
  },
};

function memoriesOfHome(home: string): string {
  const version = settingsIn(join(home, "config.toml"), Bun.TOML.parse).child("memories").text("version");
  return join(home, version === "v2" ? "memories_v2" : "memories");
}

function memoriesIn(path: string): string | undefined {
  return [path, memoriesOfHome(path)].find((folder) =>
    ["memory_summary.md", "raw_memories.md"].some((name) => isFile(join(folder, name))),
  );
}

/** A task group may give its scope in words. It still belongs to one folder if all its conversations were held there. */
function folderOfRollouts(group: string): string | undefined {
  const [folder, other] = new Set(Array.from(group.matchAll(/\(cwd=(\/[^,)\n]*)/g), ([, cwd]) => cwd));
  return other ? undefined : folder;
}

function recordsOf(folder: string, file: string): EntryRecord[] {
  const whole = readText(join(folder, file));
  const kind: Kind = file.startsWith("rollout_summaries/") ? "diary" : file === "raw_memories.md" ? "note" : "page";
  const sections = SECTIONS[file] ? whole.split(SECTIONS[file]) : [whole];
  return sections.flatMap((section) => {
    if (NOTHING_YET.test(section)) return [];
    const cwd = folderOfMemory(section);
    const owner = cwd ?? (file === "MEMORY.md" ? folderOfRollouts(section) : undefined);
    const date = /^updated_at: (.+)/m.exec(section)?.[1];
    return mirror(derivedId("codex-memory", file, cwd, SECTIONS[file] && section.split("\n", 1)[0]), {
      kind,
      folder: owner,
      global: !owner,
      branch: /^git_branch: (.+)/m.exec(section)?.[1],
      author: "codex",
      source: `codex-memory:${file}`,
      text: section.replace(BOOKKEEPING, ""),
      created_at: date ? parseUtcTime(date) : modifiedAt(join(folder, file)),
    });
  });
}
