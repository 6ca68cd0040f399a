import { resolve } from "node:path";
import { z } from "zod";
import { count } from "../../base/text.ts";
import { GLOBAL } from "../../project/projects.ts";
import { flag } from "../inputs.ts";
import { defineOperation } from "../operation.ts";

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
    const { exportLines } = await import("../../exchange/export.ts");
    const isEmpty = exportLines(store, scope).next().done;
    const advice = all ? "" : " `--all` takes every project and the global entries.";
    const emptiness = isEmpty ? [`There is nothing to export.${advice}`] : [];
    if (!vault) return Object.assign(exportLines(store, scope), { warnings: emptiness });

    const { vaultPages } = await import("../../exchange/vault/pages.ts");
    const { writeVault } = await import("../../exchange/vault/folder.ts");
    const [folder, pages] = [resolve(cwd, vault), vaultPages(store, scope)];
    writeVault(folder, pages, (done) => progress(`${done} of ${pages.length} pages written`));
    return { vault: folder, pages: pages.length, warnings: emptiness };
  },
  render: (result) =>
    "vault" in result ? `Wrote ${count(result.pages, "page")} to ${result.vault}.` : [...result].join("\n"),
  notices: ({ warnings }) => warnings,
});
