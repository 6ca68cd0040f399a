import { resolve } from "node:path";
import { z } from "zod";
import { count, oneLine } from "../../base/text.ts";
import { GLOBAL } from "../../store/projects/projects.ts";
import type { Kept } from "../../transfer/exchange/vault/folder.ts";
import { flag } from "../inputs.ts";
import { defineOperation } from "../operation.ts";

const WHY_KEPT: Record<Kept["reason"], string> = {
  edited:
    "with edits, which memory does not have. Save an edit with `moorline revise`; move or delete a file to get its page anew:",
  orphaned: "with edits, whose page has been renamed or is no longer exported. Move or delete each when you are done:",
  added: "of your own where a page would go. Move each and export again:",
};

export const exportEntries = defineOperation({
  name: "export",
  description: "Write this project's memory to stdout as JSON Lines, or to an Obsidian vault.",
  examples: ["export > api.jsonl", "export --all > everything.jsonl", "export --all --vault ~/vaults/memory"],
  access: "reveal",
  input: z.object({
    all: flag("Every project and the global entries, archived and superseded ones too."),
    global: flag("The global entries instead of this project's."),
    archived: flag("Also archived and superseded entries."),
    vault: z.string().min(1).optional().describe("Write an Obsidian vault here: a new folder, or the last export's."),
  }),
  async run({ all, global, archived, vault }, { store, workspace, cwd, progress }) {
    const project = global ? GLOBAL : workspace.project()?.seq;
    const scope = { projects: all ? undefined : project === undefined ? [] : [project], retired: all || archived };
    const { exportLines } = await import("../../transfer/exchange/export.ts");
    const isEmpty = exportLines(store, scope).next().done;
    const advice = all ? "" : " `--all` takes every project and the global entries.";
    const emptiness = isEmpty ? [`There is nothing to export.${advice}`] : [];
    if (!vault) return Object.assign(exportLines(store, scope), { warnings: emptiness });

    const { vaultPages } = await import("../../transfer/exchange/vault/pages.ts");
    const { writeVault } = await import("../../transfer/exchange/vault/folder.ts");
    const folder = resolve(cwd, vault);
    const pages = vaultPages(store, scope);
    const contents = { pages, allPages: () => vaultPages(store, { retired: true }) };
    const kept = writeVault(folder, contents, (done) => progress(`${done} of ${pages.length} pages written`));
    const written = pages.length - kept.filter(({ reason }) => reason !== "orphaned").length;
    return { vault: folder, pages: written, kept, warnings: emptiness };
  },
  render: (result) =>
    "vault" in result
      ? [`Wrote ${count(result.pages, "page")} to ${result.vault}.`, ...keptLines(result.kept)].join("\n")
      : [...result].join("\n"),
  notices: ({ warnings }) => warnings,
});

function keptLines(kept: Kept[]): string[] {
  return [...Map.groupBy(kept, ({ reason }) => reason)].flatMap(([reason, files]) => [
    `Kept ${count(files.length, "file")} ${WHY_KEPT[reason]}`,
    ...files.map(({ path }) => `  ${oneLine(path)}`),
  ]);
}
