import { z } from "zod";
import { UsageError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { count, oneLine } from "../../base/text.ts";
import { rulesLearntFrom } from "../../knowledge/rules/preferences.ts";
import { type ConversationRow, familyOf, findConversation } from "../../knowledge/sessions/conversations.ts";
import { entriesOfFamily, messagesOf } from "../../knowledge/sessions/history.ts";
import { excludeConversation, withdrawFromLedgers } from "../../knowledge/sessions/scrub.ts";
import { originalOf } from "../../knowledge/shared/own-notes.ts";
import type { Store } from "../../store/db/store.ts";
import { ARCHIVE, editEntries } from "../../store/entries/edit.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { isNarrowing, selectedSeqs } from "../../store/entries/filter.ts";
import { entriesBySeq, entryBySeq, requireEntry } from "../../store/entries/lookup.ts";
import { refuseReplaced } from "../../store/entries/successors.ts";
import { GLOBAL } from "../../store/projects/projects.ts";
import { destroyConversation } from "../../transfer/purge/destroy.ts";
import { markPurged, purgeEntries, purgeTarget, refuseWhileShared } from "../../transfer/purge/purge.ts";
import { FILTER_INPUT, type FilterInput, filterOf, flag, ID, scopeOf, selectionOf } from "../inputs.ts";
import { type Context, defineOperation, REWRITES } from "../operation.ts";
import { type EntryView, listing, viewsOf } from "../view.ts";

const PREVIEWED = 10;
const BATCH_SIZE = 500;

interface Forgotten {
  id?: string;
  outcome: "archived" | "purged" | "preview";
  count: number;
  preview?: EntryView[];
  /** The file of a shared note. `id` is then the private note that keeps its words. */
  deleted?: string;
  /** For a fork, the conversation that stores the turns they share. Those turns are not forgotten. */
  shared_with?: string | null;
}

export const forget = defineOperation({
  name: "forget",
  description:
    "Archive an entry, a conversation, or all that match a filter. --purge destroys instead. A shared note loses its file.",
  examples: [
    "forget 3fa9c2",
    "forget 3fa9c2 --purge --yes",
    "forget --session 29610866 --purge --yes",
    "forget --tag scratch --until 2026-01-31",
  ],
  access: "write",
  positionals: ["id"],
  input: z.object({
    id: ID.optional(),
    purge: flag("Destroy the text and its history for good."),
    yes: flag("Do not ask. Without it, a filter only shows what it matches."),
    ...FILTER_INPUT,
  }),
  tool: {
    annotations: REWRITES,
    description: "Archive a wrong or obsolete entry, restorably. A shared one loses its file.",
    fields: { id: "" },
  },
  async run(input, context): Promise<Forgotten> {
    const isFiltered = isNarrowing(filterOf(input)) || input.in !== undefined;
    if (Boolean(input.id) === isFiltered) throw new UsageError("Give either the id of one entry, or a filter.");
    if (input.id) return forgetOne(input.id, input, context);

    const { store } = context;
    const conversation = await wholeConversation(input, context);
    const seqs = conversation
      ? entriesOfFamily(store, familyOf(store, conversation.id))
      : matching({ ...input, archived: input.purge }, context);
    if (conversation && input.yes) return forgetConversation(conversation, input.purge === true, context);
    if (input.yes || (seqs.length === 0 && !conversation)) return remove(seqs, input.purge, context);
    const preview = await viewsOf(entriesBySeq(store, seqs.slice(-PREVIEWED).reverse()), context);
    return { outcome: "preview", count: seqs.length, preview };
  },
  render({ id, outcome, count: amount, preview = [], deleted }, style) {
    const what = id ? style.paint("id", shortId(id)) : count(amount, "entry", "entries");
    if (outcome === "preview")
      return `${listing(preview, style)}\n${what} in all. Nothing was changed; add --yes to go ahead.`;
    if (outcome === "purged") return `Purged ${what}.`;
    const undo = id && !style.forAgent ? ` \`moorline restore ${shortId(id)}\` brings it back` : "";
    if (!deleted) return `Archived ${what}.${undo && `${undo}.`}`;
    const next = style.forAgent ? "tell the user" : "commit that";
    return `Deleted ${oneLine(deleted)}; ${next}. It is archived as ${what}.${undo && `${undo} as a private note.`}`;
  },
  notices: ({ shared_with }) =>
    shared_with
      ? [`Its first turns also belong to the conversation ${shared_with}, and stay until you forget that.`]
      : [],
});

async function forgetOne(
  id: string,
  { purge, yes }: { purge?: boolean; yes?: boolean },
  context: Context,
): Promise<Forgotten> {
  const { store } = context;
  if (!purge) {
    const entry = entryToArchive(store, requireEntry(store, id), context);
    if (entry.shared) return forgetShared(entry, context);
    return { id: entry.id, ...remove([entry.seq], false, context) };
  }
  const target = purgeTarget(store, id);
  refuseWhileShared(store, target.seqs);
  if (!yes && !(await context.confirm(`Destroy ${shortId(target.id)} and its history for good?`))) {
    throw new UsageError("Nothing was purged. A purge cannot be undone, so confirm it with --yes.");
  }
  if (target.backedUp) markPurged(store, target.backedUp);
  purgeEntries(store, target.seqs);
  return { id: target.id, outcome: "purged", count: 1 };
}

/** Deletes the note's file. Its words are kept as an archived private note, since git may never have had them. */
async function forgetShared(entry: Entry, context: Context): Promise<Forgotten> {
  const { copyHere, sharingTree, unshareCopy } = await import("../../transfer/share/share.ts");
  const { refuseLosingText } = await import("../../transfer/share/uncommitted.ts");
  const copy = copyHere(context, entry);
  refuseLosingText(sharingTree(context).root, copy);
  const kept = await unshareCopy(context, copy, "archived");
  context.store.write(() => withdrawFromLedgers(context.store, [copy.id, kept.id]));
  return { id: kept.id, outcome: "archived", count: 1, deleted: copy.source ?? "" };
}

/**
 * The entry to archive. For a shared note with no file in this checkout, that is its private original: the shared copy
 * is kept only for its author, and goes with the original.
 */
function entryToArchive(store: Store, entry: Entry, { workspace }: Context): Entry {
  if (!entry.shared) return refuseReplaced(store, entry);
  const sql =
    "SELECT 1 FROM shared_files CROSS JOIN entries ON seq = entry WHERE shared = ? AND project = ? AND root = ?";
  const hasFile = store.value(sql, entry.shared, entry.project, workspace.checkout()?.root ?? "");
  return (!hasFile && entryBySeq(store, originalOf(store, entry) ?? 0)) || entry;
}

/** The recorded conversation that `--session` names, when no other filter picks out a part of it. */
async function wholeConversation(
  input: FilterInput,
  { store, settings }: Context,
): Promise<ConversationRow | undefined> {
  const { session, ...others } = filterOf(input);
  if (!session || isNarrowing(others) || input.in) return undefined;
  (await import("../../knowledge/sessions/absorb.ts")).absorbSpool(store, settings);
  return findConversation(store, session);
}

function forgetConversation({ id, origin }: ConversationRow, purge: boolean, context: Context): Forgotten {
  const { store } = context;
  const family = familyOf(store, id);
  // Do this before listing the entries, so that a running capture cannot add more afterwards.
  if (purge) destroyConversation(store, id);
  else store.write(() => excludeConversation(store, id));
  const shared_with = origin && messagesOf(store, origin).length > 0 ? origin : null;
  return { ...remove(entriesOfFamily(store, family), purge, context), shared_with };
}

// The entries that a filter selects. Unlike a search, it takes global entries only on request, and never code or shared
// notes.
function matching(input: FilterInput, context: Context): number[] {
  const scope = scopeOf(input, context);
  const projects = input.global ? scope.projects : scope.projects?.filter((project) => project !== GLOBAL);
  const groups = (scope.groups ?? ["notes", "sessions"]).filter((group) => group !== "code");
  const { shelves, filter } = selectionOf(input, context, { ...scope, projects, groups });
  return selectedSeqs(context.store, { shelves, filter: { ...filter, shared: false } }).sort((a, b) => a - b);
}

function remove(seqs: number[], purge: boolean | undefined, { store, author, progress }: Context): Forgotten {
  if (purge) {
    refuseWhileShared(store, seqs);
    purgeEntries(store, seqs);
    return { outcome: "purged", count: seqs.length };
  }
  const ids: string[] = [];
  for (let done = 0; done < seqs.length; done += BATCH_SIZE) {
    if (done > 0) progress(`${done} of ${seqs.length} archived`);
    const archived = editEntries(store, seqs.slice(done, done + BATCH_SIZE), { ...ARCHIVE, author });
    ids.push(...archived.map(({ id }) => id));
  }
  store.write(() => {
    withdrawFromLedgers(store, ids);
    const rules = entriesBySeq(store, rulesLearntFrom(store, seqs)).filter(({ state }) => state === "active");
    editEntries(
      store,
      rules.map(({ seq }) => seq),
      { ...ARCHIVE, author },
    );
  });
  return { outcome: "archived", count: seqs.length };
}
