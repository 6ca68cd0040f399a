import { z } from "zod";
import { applyChange, existingFolder } from "../../../agents/files.ts";
import { planRules, rulesFilesOf } from "../../../agents/setup/rules.ts";
import { listed } from "../../../base/text.ts";
import { locateCheckout } from "../../../store/projects/checkout.ts";
import { defineCommand } from "../command.ts";
import { messages, print } from "../terminal.ts";
import { changeAsJson, describeChange, printDiffs } from "./setup-report.ts";

const SHARED_FILE_MODE = 0o666;

export const command = defineCommand({
  name: "write-rules",
  description:
    "Keep a short marked block on using Moorline in the project's AGENTS.md and the agents' own rules files.",
  examples: ["write-rules", "write-rules ~/code/api --dry-run", "write-rules --remove"],
  input: z.object({
    dir: z.string().optional().describe("The folder that holds the files. By default, the project's root."),
    remove: z.boolean().default(false).describe("Take the block out again."),
    dry_run: z.boolean().default(false).describe("Show the edits as a diff, and change nothing."),
    check: z.boolean().default(false).describe("Change nothing, and exit 1 if a file needs an edit."),
  }),
  positionals: ["dir"],

  async run({ dir, remove, dry_run, check }, { json }) {
    const project = dir ? existingFolder(dir) : locateCheckout(process.cwd()).root;
    const changes = planRules(project, remove ? "remove" : "write");
    const isPreview = dry_run || check;
    for (const change of changes) {
      if (!isPreview) applyChange(change, SHARED_FILE_MODE);
      messages.info(`${isPreview ? "would " : ""}${describeChange(change)}`);
    }
    const names = rulesFilesOf(project).map(({ name }) => name);
    if (changes.length === 0) messages.info(`${listed(names, "and")} need no change.`);
    if (json) await print(JSON.stringify({ changes: changes.map((change) => changeAsJson(change, dry_run)) }));
    else if (dry_run) printDiffs(changes);
    return check && changes.length > 0 ? 1 : 0;
  },
});
