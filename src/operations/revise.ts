import { z } from "zod";
import { UsageError } from "../base/errors.ts";
import { shortId } from "../base/ids.ts";
import { type Edit, editEntry, RESTORE, supersede as replace } from "../memory/edit.ts";
import { admit } from "../memory/intake.ts";
import { requireEntry } from "../memory/lookup.ts";
import { CONTENT_INPUT, finishJobs, flag, ID, WAIT } from "./inputs.ts";
import { defineOperation, type Operation } from "./operation.ts";
import { redactionNotice } from "./view.ts";

export const revise = defineOperation({
  name: "revise",
  description: "Change an entry. What it said before stays in its history.",
  examples: ['revise 3fa9c2 "We use pnpm 10"', "revise 3fa9c2 --tag tooling --importance 5"],
  access: "write",
  positionals: ["id", "text"],
  input: z.object({
    id: ID,
    text: z.string().optional().meta({ stdin: true, description: "The new text. `-` reads it from stdin." }),
    ...CONTENT_INPUT,
    pin: flag("Pin it; --no-pin unpins it."),
    wait: WAIT,
  }),
  tool: {
    description: "Correct or pin an entry; its history is kept.",
    fields: { id: "", text: "", tags: "", pin: "" },
  },
  async run({ id, text, kind, tags, topic, importance, pin: pinned, wait }, context) {
    const { fields: change, redacted } = admit({ text, kind, tags, topic, importance, pinned });
    if (Object.values(change).every((value) => value === undefined)) {
      throw new UsageError("Nothing to change. Give a new text, or another field.");
    }
    const { store, author } = context;
    const { entry, changed } = editEntry(store, requireEntry(store, id), { change, action: "revise", author });
    if (wait) await finishJobs(context);
    return { id: entry.id, changed, redacted };
  },
  render: ({ id, changed }, { paint }) =>
    changed ? `Revised ${paint("id", shortId(id))}.` : `${paint("id", shortId(id))} already says that.`,
  notices: ({ redacted }) => redactionNotice(redacted),
});

export const supersede = defineOperation({
  name: "supersede",
  description: "Mark one entry as replaced by another. The old one is kept, but no longer recalled.",
  examples: ["supersede 3fa9c2 b71e04"],
  access: "write",
  positionals: ["old", "new"],
  input: z.object({
    old: z.string().describe("The id of the entry that no longer holds."),
    new: z.string().describe("The id of the entry that replaces it."),
  }),
  tool: { set: "maintenance", description: "Mark one entry as replaced by another.", fields: { old: "", new: "" } },
  run(input, { store, author }) {
    return store.write(() => {
      const newer = requireEntry(store, input.new);
      return { id: replace(store, requireEntry(store, input.old), newer, author).id, superseded_by: newer.id };
    });
  },
  render: ({ id, superseded_by }, { paint }) =>
    `${paint("id", shortId(id))} is superseded by ${paint("id", shortId(superseded_by))}.`,
});

/** An operation that makes one fixed edit, after which the entry is `outcome`. */
function fixedEdit({ change, action }: Omit<Edit, "author">, outcome: string, description: string): Operation {
  return defineOperation({
    name: action,
    description,
    examples: [`${action} 3fa9c2`],
    access: "write",
    positionals: ["id"],
    input: z.object({ id: ID }),
    run({ id }, { store, author }) {
      const { entry, changed } = editEntry(store, requireEntry(store, id), { change, action, author });
      return { id: entry.id, changed };
    },
    render: ({ id, changed }, { paint }) =>
      `${paint("id", shortId(id))} ${changed ? "is now" : "was already"} ${outcome}.`,
  });
}

export const pin = fixedEdit(
  { change: { pinned: true }, action: "pin" },
  "pinned",
  "Pin an entry, so that every conversation starts with it.",
);

export const unpin = fixedEdit({ change: { pinned: false }, action: "unpin" }, "unpinned", "Unpin an entry.");

export const restore: Operation = {
  ...fixedEdit(RESTORE, "active", "Bring back an archived or superseded entry."),
  tool: { set: "maintenance", description: "Bring back an archived or superseded entry.", fields: { id: "" } },
};
