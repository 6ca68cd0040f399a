import { z } from "zod";
import { exportLines } from "../../exchange/export.ts";
import { GLOBAL } from "../../project/projects.ts";
import { flag, selectionOf } from "../inputs.ts";
import { defineOperation } from "../operation.ts";

export const exportEntries = defineOperation({
  name: "export",
  description: "Write this project's notes and conversations to stdout as JSON Lines, with their history.",
  examples: ["export > api.jsonl", "export --all > everything.jsonl"],
  access: "reveal",
  input: z.object({
    all: flag("Every project and the global entries, archived and superseded ones too."),
    global: flag("The global entries instead of this project's."),
    archived: flag("Also archived and superseded entries."),
  }),
  run({ all, global, archived }, context) {
    const project = global ? GLOBAL : context.workspace.project()?.seq;
    const projects = project === undefined ? [] : [project];
    const scope = {
      projects: all ? undefined : projects,
      groups: ["notes", "sessions"] as const,
      retired: all || archived,
    };
    return exportLines(context.store, selectionOf({}, context, scope));
  },
  render: (lines) => [...lines].join("\n"),
});
