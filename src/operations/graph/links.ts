import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { count } from "../../base/text.ts";
import { addLink, LINK_TYPES } from "../../knowledge/graph/links.ts";
import { unlinkEntries } from "../../knowledge/graph/unlink.ts";
import { requireEntry } from "../../store/entries/lookup.ts";
import { refuseRetired } from "../../store/entries/successors.ts";
import { supersede } from "../../store/entries/supersede.ts";
import { ID } from "../inputs.ts";
import { defineOperation } from "../operation.ts";
import { verbOf } from "./link-view.ts";

/** A link type. `depends on` and `depends-on` are accepted for `depends_on`. */
const TYPE = z.preprocess(
  (given) =>
    typeof given === "string"
      ? given
          .trim()
          .toLowerCase()
          .replace(/[\s-]+/g, "_")
      : given,
  z.enum(LINK_TYPES),
);

export const link = defineOperation({
  name: "link",
  description: "Link one entry to another, so that finding one helps to find the other.",
  examples: ["link 3fa9c2 b71e04", 'link 3fa9c2 b71e04 --type depends_on --weight 0.8 --reason "Same lock"'],
  access: "write",
  positionals: ["from", "to"],
  input: z.object({
    from: ID,
    to: ID,
    type: TYPE.optional().describe("Read as FROM TYPE TO. The default is related."),
    weight: z.number().min(0.01).max(1).optional().describe("How strong it is, up to 1, which is the default."),
    reason: z.string().optional().describe("Why they belong together."),
  }),
  run({ from, to, type = "related", weight, reason }, { store, author }) {
    return store.write(() => {
      const source = requireEntry(store, from);
      const target = requireEntry(store, to);
      const ends = { from: source.id, to: target.id, type };
      if (type !== "supersedes") {
        for (const end of [source, target]) refuseRetired(store, end);
        const { link: made, changed } = addLink(store, { source, target, type, weight, reason, author });
        return { id: made.id, ...ends, weight: made.weight, changed };
      }
      supersede(store, target, source, author);
      return { id: null, ...ends, weight: 1, changed: target.superseded_by !== source.id };
    });
  },
  render: ({ from, to, type, changed }, { paint }) =>
    `${changed ? "Linked" : "Already linked"}: ${paint("id", shortId(from))} ${verbOf(type)} ${paint("id", shortId(to))}.`,
});

export const unlink = defineOperation({
  name: "unlink",
  description: "Remove the links between two entries. An automatic one does not come back.",
  examples: ["unlink 3fa9c2 b71e04", "unlink 3fa9c2 b71e04 --type depends_on"],
  access: "write",
  positionals: ["from", "to"],
  input: z.object({ from: ID, to: ID, type: TYPE.optional().describe("Only the link of this type.") }),
  run({ from, to, type }, { store, author }) {
    const one = requireEntry(store, from);
    const other = requireEntry(store, to);
    const removed = unlinkEntries(store, [one, other], type, author);
    const older = [one, other].find(({ superseded_by }) => superseded_by === one.id || superseded_by === other.id);
    if (removed === 0 && older && (type ?? "supersedes") === "supersedes") {
      throw new UserError(`One supersedes the other. Undo that with \`moorline restore ${shortId(older.id)}\`.`);
    }
    return { from: one.id, to: other.id, removed };
  },
  render: ({ removed }) => (removed > 0 ? `Removed ${count(removed, "link")}.` : "They have no such link."),
});
