import { lstatSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../agents/files.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { redactSecrets } from "../../base/redact/secrets.ts";
import { exportAnchor, publishableAnchor } from "../../knowledge/claims/anchoring/portable.ts";
import { type Anchor, anchorOf, writeAnchor } from "../../knowledge/claims/anchors.ts";
import { isPrivateHome, NOTES_FOLDER, SHARED_FOLDER } from "../../knowledge/shared/folder.ts";
import { sharedIdOf } from "../../knowledge/shared/shared-id.ts";
import type { Store } from "../../store/db/store.ts";
import { ARCHIVE, editEntry, RESTORE } from "../../store/entries/edit.ts";
import { type Content, contentOf, type Entry, type EntryRow, fromRow, groupOf } from "../../store/entries/entry.ts";
import { entriesByKey } from "../../store/entries/lookup.ts";
import { appendRevision } from "../../store/entries/revisions.ts";
import { insertEntries } from "../../store/entries/rows.ts";
import { saveNote } from "../../store/entries/save.ts";
import { pinCopies } from "../../store/entries/shared-pins.ts";
import { refuseRetired } from "../../store/entries/successors.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import { GLOBAL } from "../../store/projects/projects.ts";
import type { Workspace } from "../../store/projects/workspace.ts";
import { fileNameFor } from "../exchange/markdown.ts";
import { copyInTree, type Tree } from "./copies.ts";
import { sharedLinksOf } from "./links.ts";
import { type EarlierFile, parseNoteFile, renderNoteFile, type SharedNote } from "./note-file.ts";
import { refreshSharedNotes } from "./refresh.ts";

type SharingTree = Tree & { checkout: Checkout };

export interface Sharer {
  store: Store;
  workspace: Workspace;
  author: string;
}

/** The worktree that a note would be shared in. It throws if nothing may be written there. */
export function sharingTree({ store, workspace }: Sharer): SharingTree {
  const checkout = workspace.checkout();
  if (!checkout) throw new UserError("This project has no folder on this machine. Run this in its repository.");
  const { root } = checkout;
  if (isPrivateHome(store, root)) {
    throw new UserError(
      `${join(root, SHARED_FOLDER)} is Moorline's private home, which must never be committed. Share from another repository.`,
    );
  }
  for (const folder of [SHARED_FOLDER, NOTES_FOLDER].map((name) => join(root, name))) {
    if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() !== false) continue;
    throw new UserError(`${folder} is a link or a file, so nothing is written there. Replace it with a folder.`);
  }
  return { store, checkout, root, project: workspace.ensureProject().seq };
}

/** Writes a private note into the repository and gives its copy. The private one is retired, with its history. */
export async function shareEntry(sharer: Sharer, entry: Entry): Promise<Entry> {
  const { store, author } = sharer;
  if (entry.shared) return rewriteCopy(sharer, entry);
  const tree = sharingTree(sharer);
  const id = sharedIdOf(entry);
  refuseUnshareable(entry, tree.project);
  if (entry.superseded_by !== id) refuseRetired(store, entry);
  refuseSecrets(entry);
  const known = copyInTree(tree, id);
  if (known && entry.state === "active" && known.text !== entry.text) {
    throw new UserError(`${shortId(entry.id)} is shared already, in other words. Edit ${known.source} instead.`);
  }
  const copy = known ?? (await copyOf(tree, entry, id));
  const change = { state: "superseded", superseded_by: copy.shared } as const;
  editEntry(store, entry, { change, action: "share", author });
  if (entry.pinned && entry.state === "active") pinCopies(store, copy, true);
  return copy;
}

/** Writes a copy's file again, with the links made to other shared notes since, and any new claims and content. */
export function rewriteCopy(
  sharer: Sharer,
  given: Entry,
  anchor?: Anchor,
  change: Partial<Content> = {},
): Promise<Entry> {
  const tree = sharingTree(sharer);
  const copy = copyHere(sharer, given);
  return overwrite(tree, copy, (note) => {
    const renewed = anchor && publishableAnchor(anchor);
    return { ...note, ...change, links: linksIn(tree, copy), anchor: renewed ?? note.anchor };
  });
}

/** Keeps what the file says as a private note, which is the original if it was shared from here, and deletes the file. */
export async function unshareCopy(
  sharer: Sharer,
  copy: Entry,
  state: "active" | "archived" = "active",
): Promise<Entry> {
  const { store, author } = sharer;
  const { root, checkout, project } = sharingTree(sharer);
  const kept = store.write(() => {
    const sql = "SELECT * FROM entries WHERE superseded_by = ? AND project = ? AND shared IS NULL";
    const retired = store.all<EntryRow>(sql, copy.shared, project).map(fromRow);
    const original = retired.find((each) => sharedIdOf(each) === copy.shared);
    const change = { ...contentOf(copy), ...RESTORE.change, state };
    const note = { ...change, project, key: copy.key, author, git_commit: copy.git_commit };
    const entry = original
      ? editEntry(store, original, { change, action: state === "active" ? "unshare" : "archive", author }).entry
      : state === "active"
        ? saveNote(store, { ...note, pinned: note.pinned || undefined }).entry
        : saveArchived(sharer, copy);
    pinCopies(store, copy, false);
    const anchor = anchorOf(store, copy);
    if (anchor) writeAnchor(store, entry, anchor);
    return entry;
  });
  rmSync(join(root, copy.source ?? ""), { force: true });
  await refreshSharedNotes(store, checkout);
  return kept;
}

/** Keeps a copy's words as an archived private note. It never touches one that has the same words or key. */
export function saveArchived({ store, author }: Sharer, copy: Entry): Entry {
  const { project, key, git_commit } = copy;
  return store.write(() => {
    const isKeyTaken = key && entriesByKey(store, project, key).some(({ shared }) => !shared);
    const note = { ...contentOf(copy), ...ARCHIVE.change, project, key: isKeyTaken ? null : key, author, git_commit };
    const [entry] = insertEntries(store, [note]) as [Entry];
    appendRevision(store, entry, ARCHIVE.action, author);
    return entry;
  });
}

/** This worktree's copy for an id that names the copy, another worktree's, or the private original. */
export function copyHere(sharer: Sharer, entry: Entry): Entry {
  // Two repositories can each have a note with one id, such as that of a file with the same path.
  if (entry.shared && entry.project !== sharer.workspace.project()?.seq) {
    throw new UserError(`${shortId(entry.id)} is shared in another project. Run this in that project's folder.`);
  }
  const copy = copyInTree(sharingTree(sharer), sharedIdOf(entry));
  if (copy) return copy;
  if (entry.superseded_by !== sharedIdOf(entry)) refuseRetired(sharer.store, entry);
  const next = entry.shared ? " Switch to a branch that has it." : "";
  throw new UserError(`${shortId(entry.id)} has no file under ${SHARED_FOLDER}/ here, so nothing was changed.${next}`);
}

function refuseUnshareable({ id, kind, project }: Entry, here: number): void {
  const refusal = (why: string): UserError => new UserError(`${shortId(id)} ${why}`);
  if (groupOf(kind) !== "notes")
    throw refusal(`is a ${kind}, and only notes are shared. Write a note that sums it up.`);
  if (project === GLOBAL) throw refusal("is global, so it belongs to no repository. Save it again without --global.");
  if (project !== here) throw refusal("belongs to another project. Share it from that project's folder.");
}

/** Refuses a note that was stored before its kind of secret was recognised, or the file and its name would hold it. */
function refuseSecrets({ id, text, topic, tags }: Entry): void {
  const found = [...new Set([text, topic ?? "", ...tags].flatMap((each) => redactSecrets(each).found))];
  if (found.length === 0) return;
  throw new UserError(
    `${shortId(id)} holds a secret (${found.join(", ")}), so it is not shared. Save it again, which redacts it, and purge this one.`,
  );
}

/** A map takes the place of the team's map of that area. Any other note gets a file, unless one says the same. */
async function copyOf(tree: SharingTree, entry: Entry, id: string): Promise<Entry> {
  const note: SharedNote = { ...entry, id, links: linksIn(tree, entry), anchor: exportAnchor(tree.store, entry) };
  const map = entry.key ? copyWhere(tree, "key = ?", entry.key) : undefined;
  if (map) return overwrite(tree, map, () => note);
  const twin = copyWhere(tree, "text = ?", entry.text);
  if (twin) return twin;
  const path = `${NOTES_FOLDER}/${fileNameFor(entry.text, id, "-").toLowerCase()}.md`;
  if (lstatSync(join(tree.root, path), { throwIfNoEntry: false })) {
    throw new UserError(`${path} is in the way, and is not this note. Mend it or delete it.`);
  }
  return writeNote(tree, path, note);
}

/** The file keeps its id, its links, and the fields that people added. */
function overwrite(tree: SharingTree, copy: Entry, change: (note: SharedNote) => SharedNote): Promise<Entry> {
  const path = copy.source ?? "";
  const earlier = readFileSync(join(tree.root, path));
  const before = parseNoteFile(path, earlier);
  const after = change(before);
  const links = new Map([...before.links, ...after.links].map((link) => [link.type + (link.to ?? link.from), link]));
  const note = { ...after, id: sharedIdOf(copy), links: [...links.values()] };
  return writeNote(tree, path, note, { markdown: earlier.toString(), text: before.text });
}

async function writeNote(tree: SharingTree, path: string, note: SharedNote, earlier?: EarlierFile): Promise<Entry> {
  const markdown = renderNoteFile(note, earlier);
  try {
    parseNoteFile(path, Buffer.from(markdown));
  } catch (cause) {
    const outcome = earlier
      ? "The note's file is left as it was, as the new one"
      : "The note is kept but not shared, as its file";
    throw new UserError(`${outcome} could not be read back. ${messageOf(cause)}`, { cause });
  }
  writeAtomically(join(tree.root, path), markdown, 0o666);
  await refreshSharedNotes(tree.store, tree.checkout);
  const copy = copyInTree(tree, note.id);
  if (copy) return copy;
  throw new UserError(`${path} was written, but cannot be read back. \`moorline check\` says why.`);
}

function linksIn(tree: Tree, entry: Entry): SharedNote["links"] {
  return sharedLinksOf(tree.store, entry, (id) => copyInTree(tree, id) !== undefined);
}

function copyWhere({ store, root }: Tree, condition: string, value: string): Entry | undefined {
  const sql = `SELECT entries.* FROM shared_files CROSS JOIN entries ON seq = entry WHERE root = ? AND ${condition}`;
  const row = store.get<EntryRow>(sql, root, value);
  return row && fromRow(row);
}
