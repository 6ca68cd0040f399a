import { posix } from "node:path";
import { clip, count } from "../../base/text.ts";
import { readClaims } from "../../knowledge/claims/anchoring/read-claims.ts";
import { type Anchor, anchorOf, writeAnchor } from "../../knowledge/claims/anchors.ts";
import type { Claim } from "../../knowledge/claims/kinds/all.ts";
import { claimFile } from "../../knowledge/claims/kinds/file.ts";
import { WorkingTree } from "../../knowledge/claims/tree.ts";
import { complete } from "../../models/llm/complete.ts";
import type { Payer } from "../../models/llm/meter.ts";
import { ModelFailure, UnusableReply } from "../../models/llm/provider.ts";
import { requireRoute, routeName } from "../../models/llm/routes.ts";
import type { Store } from "../../store/db/store.ts";
import { editEntry, RESTORE } from "../../store/entries/edit.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { admit } from "../../store/entries/intake.ts";
import { entryBySeq } from "../../store/entries/lookup.ts";
import { updateEntries } from "../../store/entries/rows.ts";
import { saveNote } from "../../store/entries/save.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import type { Project } from "../../store/projects/projects.ts";
import { lastModelInput, recordModelInput } from "../assist/model-inputs.ts";
import { inventedClaims, wordsIn } from "./invented-claims.ts";
import { isPinnedOrForgotten, type Page, pageKey, retirePage } from "./page.ts";
import { childPages, childrenText, type Plan, type Task } from "./plan.ts";
import { filePrompt, folderPrompt } from "./prompts.ts";
import { digestOf, isInside, readSource } from "./subjects.ts";

const MOST_PAGE_CHARS = 16_000;
/** A model that botches this many pages in a row is unlikely to do better on the rest. */
const MOST_FAILURES_IN_A_ROW = 3;
/** The most files that a folder's page has claims on, since every recall of the page checks each of them. */
const MOST_WATCHED_FILES = 100;
/** Pages are less important than notes, which someone chose to write. */
const IMPORTANCE = 2;

export interface Writer extends Payer {
  project: Project;
  checkout: Checkout;
  onPage(done: number, path: string): void;
}

export interface PagesWritten {
  written: { id: string; path: string; invented: string[] }[];
  failed: { path: string; problem: string }[];
  /** How many are still queued. */
  left: number;
  /** Why the run ended early. */
  stopped?: string;
}

/** Writes the planned pages one at a time. Each is saved before the next is begun, so a stop loses one at most. */
export async function writePages(plan: Plan, writer: Writer): Promise<PagesWritten> {
  for (const page of plan.gone) retirePage(writer.store, page);
  const words = wordsIn([...plan.sources].flat());
  const outcome: PagesWritten = { written: [], failed: [], left: plan.tasks.length };
  const waiting = new Set(plan.tasks.map(({ path }) => path));
  let failuresInARow = 0;
  for (const [done, task] of plan.tasks.entries()) {
    if (writer.signal?.aborted) break;
    if (task.children?.some((child) => waiting.has(child))) continue;
    writer.onPage(done, task.path);
    try {
      outcome.written.push(...(await writePage(task, plan, words, writer)));
      waiting.delete(task.path);
      failuresInARow = 0;
    } catch (error) {
      if (writer.signal?.aborted) break;
      if (!(error instanceof ModelFailure)) throw error;
      if (error instanceof UnusableReply) outcome.failed.push({ path: task.path, problem: error.message });
      else outcome.stopped = error.message;
      if (++failuresInARow === MOST_FAILURES_IN_A_ROW) outcome.stopped ??= `${failuresInARow} pages in a row failed.`;
      if (outcome.stopped) break;
    }
  }
  return { ...outcome, left: waiting.size };
}

async function writePage(task: Task, plan: Plan, words: Set<string>, writer: Writer): Promise<PagesWritten["written"]> {
  const { path, children, before, why } = task;
  const { store, checkout } = writer;
  // The file claims are taken before the source is read and the model asked, so an edit meanwhile leaves the page
  // stale.
  const own = children ? claimsUnder(task, plan, store) : [await claimFile(new WorkingTree(checkout), path)];
  const material = children ? childrenText(task, plan.pages) : readSource(new WorkingTree(checkout), path);
  if (!material) return [];
  const digest = digestOf(path, material);
  // The input may be unchanged after all: the children's pages came out the same, or another run wrote this one first.
  if (why === "changed" && before?.state === "active" && lastModelInput(store, before, "page") === digest) {
    if (children) renewFileClaims(store, before, own);
    return [];
  }

  const prompt = children
    ? folderPrompt(path, childPages(task, plan.pages), before)
    : await filePrompt(path, material, before);
  const reply = await complete("pages", prompt, writer);
  const body = reply.replace(/^```(?:markdown|md)?\n(.*)\n```$/s, "$1").replace(/^# .*\n+/, "");
  const title = path === "." ? "The whole project" : `\`${path}${children ? "/" : ""}\``;
  const { text } = admit({ text: `# ${title}\n\n${clip(body, MOST_PAGE_CHARS)}` }).fields;

  const tree = new WorkingTree(checkout);
  const folder = children ? path : posix.dirname(path);
  const cited = await readClaims({ text, folder, files: children ? [] : [path], isGenerated: true }, tree);
  const source = children ? sourcesUnder(path, plan) : material;
  const inventions = await inventedClaims(text, cited, { tree, folder, source, words });
  const others = cited.filter((claim) => children || claim.cited !== path);
  const claims = [...own, ...others, ...inventions];
  const page = savePage(task, text, { ...tree.head(), anchored_at: Date.now(), claims }, digest, writer);
  if (!page) return [];
  plan.pages.set(path, { ...page, source: path });
  return [{ id: page.id, path, invented: inventions.map((claim) => claim.cited) }];
}

/**
 * The file claims of a folder's page, taken from its children's pages. Pinned pages are left out, since they are never
 * rewritten and would keep the folder's page stale.
 */
function claimsUnder(folder: Task, { pages, sources }: Plan, store: Store): Claim[] {
  const files = [...sources.keys()].filter((path) => isInside(path, folder.path)).length;
  if (files > MOST_WATCHED_FILES) return [{ kind: "file", cited: `its ${count(files, "file")}`, targets: [] }];
  return childPages(folder, pages)
    .flatMap((page) => (page.pinned ? [] : (anchorOf(store, page)?.claims ?? [])))
    .filter(({ kind }) => kind === "file");
}

function renewFileClaims(store: Store, page: Page, files: Claim[]): void {
  store.write(() => {
    const anchor = anchorOf(store, page);
    const others = anchor?.claims.filter(({ kind }) => kind !== "file") ?? [];
    if (anchor) writeAnchor(store, page, { ...anchor, claims: [...files, ...others] });
  });
}

function sourcesUnder(folder: string, { sources }: Plan): string {
  return [...sources].flatMap(([path, text]) => (isInside(path, folder) ? text : [])).join("\n");
}

/** Saves the page, or returns undefined if someone pinned, forgot or purged it while the model was writing. */
function savePage(task: Task, text: string, anchor: Anchor, digest: number, writer: Writer): Entry | undefined {
  const { store, settings, project } = writer;
  const place = { key: pageKey(task.path), source: task.path };
  const author = routeName(requireRoute("pages", settings));
  return store.write(() => {
    const before = task.before && (entryBySeq(store, task.before.seq) as Page | undefined);
    if (task.before && (!before || isPinnedOrForgotten(store, before))) return undefined;
    if (before && before.key !== place.key) updateEntries(store, [{ before, after: { ...before, ...place } }]);
    if (before && before.state !== "active") editEntry(store, before, { ...RESTORE, author });
    const { entry } = saveNote(store, {
      project: project.seq,
      kind: "page",
      text,
      author,
      ...place,
      importance: before ? undefined : IMPORTANCE,
      branch: anchor.branch,
      git_commit: anchor.commit,
    });
    writeAnchor(store, entry, anchor);
    recordModelInput(store, entry, "page", digest);
    return entry;
  });
}
