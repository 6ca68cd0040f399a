import { z } from "zod";
import { shortId } from "../base/ids.ts";
import { oneLine } from "../base/text.ts";
import { admit } from "../memory/intake.ts";
import { requireEntry } from "../memory/lookup.ts";
import { saveNote } from "../memory/save.ts";
import { readHead } from "../project/checkout.ts";
import { GLOBAL } from "../project/projects.ts";
import { CONTENT_INPUT, finishJobs, flag, WAIT } from "./inputs.ts";
import { defineOperation } from "./operation.ts";
import { redactionNotice } from "./view.ts";

export const remember = defineOperation({
  name: "remember",
  description: "Save a note for later conversations, with any agent.",
  examples: [
    'remember "We use pnpm; npm breaks the workspace links" --kind decision --tag tooling',
    'remember "Prefer short commit subjects" --kind preference --global',
    "git log -1 --format=%B | moorline remember -",
  ],
  access: "write",
  positionals: ["text"],
  input: z.object({
    text: z.string().meta({ stdin: true, description: "What to remember. `-` reads it from stdin." }),
    ...CONTENT_INPUT,
    global: flag("For every project, not just this one."),
    pin: flag("Pin it, so that every conversation starts with it."),
    key: z.string().optional().describe("A name for it. Saving under the same key revises that entry."),
    supersedes: z.string().optional().describe("The id of the entry that this one replaces."),
    author: z.string().optional().describe("Who wrote it. The default is the client's name."),
    source: z.string().optional().describe("Where it came from, such as a ticket or a document."),
    wait: WAIT,
  }),
  tool: {
    description: "Save a decision, gotcha, preference or fact for later conversations. One self-contained point each.",
    fields: {
      ...{ text: "", kind: "", tags: "", topic: "", importance: "" },
      ...{ global: "all projects", key: "same key revises", supersedes: "id it replaces" },
    },
  },
  async run(input, context) {
    const { store, workspace } = context;
    const { text, kind, tags, topic, importance, key, source, pin: pinned, author = context.author } = input;
    const { fields, redacted } = admit({ text, kind, tags, topic, importance, key, source, pinned, author });
    const replaces = input.supersedes ? requireEntry(store, input.supersedes) : undefined;
    const project = input.global ? undefined : workspace.ensureProject();
    const checkout = project && workspace.checkout();
    const head = checkout && readHead(checkout);
    const note = { ...fields, project: project?.seq ?? GLOBAL, branch: head?.branch, git_commit: head?.commit };
    const { entry, outcome } = saveNote(store, note, replaces);
    if (input.wait) await finishJobs(context);
    return {
      id: entry.id,
      created: outcome === "created",
      outcome,
      project: project?.name ?? null,
      superseded: replaces && replaces.id !== entry.id ? replaces.id : null,
      redacted,
    };
  },
  render({ id, outcome, project, superseded }, { paint }) {
    const what = `${paint("id", shortId(id))} ${project === null ? "for all projects" : `in ${oneLine(project)}`}`;
    const sentences = {
      created: `Saved ${what}.`,
      revised: `Revised ${what}.`,
      duplicate: `Already stored as ${what}; nothing was added.`,
    };
    return sentences[outcome] + (superseded ? ` It supersedes ${shortId(superseded)}.` : "");
  },
  notices: ({ redacted }) => redactionNotice(redacted),
});
