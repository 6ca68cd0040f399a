import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { editEntry, refuseChunk } from "../../store/entries/edit.ts";
import { requireEntry } from "../../store/entries/lookup.ts";
import { revisionsOf } from "../../store/entries/revisions.ts";
import { refuseRetired } from "../../store/entries/successors.ts";
import { finishJobs, flag, ID, WAIT } from "../inputs.ts";
import { defineOperation } from "../operation.ts";
import { viewsOf } from "../view.ts";

export const rollback = defineOperation({
  name: "rollback",
  description: "Bring back the wording of an earlier revision, as a new revision.",
  examples: ["rollback 3fa9c2 1"],
  access: "write",
  positionals: ["id", "revision"],
  input: z.object({
    id: ID,
    revision: z.int().min(1).describe("Its number, as `history` shows it."),
    text_only: flag("Leave its kind, tags, topic, importance and command as they are now."),
    wait: WAIT,
  }),
  async run({ id, revision, text_only, wait }, context) {
    const { store, author } = context;
    const before = refuseChunk(refuseRetired(store, requireEntry(store, id)));
    const revisions = revisionsOf(store, before);
    const wanted = revisions.find(({ number }) => number === revision);
    if (!wanted) {
      const short = shortId(before.id);
      throw new UserError(`${short} has no revision ${revision}. \`moorline history ${short}\` lists those it has.`);
    }
    // Each wording keeps its own anchor, so the old text comes back with the claims that it made then.
    const { kind, text, tags, topic, importance, verify } = wanted.content;
    const change = text_only ? { text } : { kind, text, tags, topic, importance, verify };
    const { entry, changed } = editEntry(store, before, { change, action: "rollback", author });
    if (wait) await finishJobs(context);
    const [view] = await viewsOf([entry], context);
    return { id: entry.id, revision, changed, state: entry.state, status: view?.status, reason: view?.reason };
  },
  render: ({ id, revision, changed }, { paint }) =>
    `${paint("id", shortId(id))} ${changed ? "now says" : "already says"} what revision ${revision} said.`,
  notices: ({ status, reason }) =>
    status === "stale" || status === "contradicted" ? [`That wording is ${status}: ${reason}.`] : [],
});
