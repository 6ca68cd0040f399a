// Works out which pages to write by comparing the tree with the pages. No queue is stored, so a run can be interrupted.
import { posix } from "node:path";
import { moveFinder } from "../../knowledge/claims/anchoring/moves.ts";
import { anchorOf } from "../../knowledge/claims/anchors.ts";
import { IGNORE_MOVES, judge } from "../../knowledge/claims/judge.ts";
import { WorkingTree } from "../../knowledge/claims/tree.ts";
import { hasFailed } from "../../knowledge/claims/verdict.ts";
import { tokensIn } from "../../models/llm/meter.ts";
import type { Store } from "../../store/db/store.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import { lastModelInput } from "../assist/model-inputs.ts";
import { isPinnedOrForgotten, type Page, pagesOf } from "./page.ts";
import { FILE_TASK, MOST } from "./prompts.ts";
import { digestOf, isInside, type Subject, sourcesOf, subjectsOf } from "./subjects.ts";

export const PAGE_TOKENS = 400;
/** The parser's facts add about this much to a file's source. */
const WITH_FACTS = 1.2;

export interface Task extends Subject {
  why: "new" | "changed" | "moved" | "outdated" | "forced";
  /** The page that it revises, which after a move has another path. */
  before?: Page;
  /** The estimated size of the prompt. */
  tokens: number;
}

export interface Plan {
  tasks: Task[];
  /** Pages whose file or folder is gone. */
  gone: Page[];
  pages: Map<string, Page>;
  sources: Map<string, string>;
}

export interface PlanRequest {
  project: number | undefined;
  checkout: Checkout;
  /** A file or folder, from the root. */
  within?: string;
  force?: boolean;
}

export async function planPages(store: Store, { project, checkout, within = ".", force }: PlanRequest): Promise<Plan> {
  const tree = new WorkingTree(checkout);
  const sources = await sourcesOf(tree);
  const pages = project === undefined ? new Map<string, Page>() : pagesOf(store, project);
  const subjects = subjectsOf([...sources.keys()]);
  const wanted = new Set(subjects.map(({ path }) => path));
  const orphans = [...pages.values()].filter((page) => !wanted.has(page.source) && !isPinnedOrForgotten(store, page));
  const standing = orphans.filter(({ state }) => state === "active");
  const moves = await movesOf(store, standing, tree, (path) => wanted.has(path) && !pages.has(path));

  const tasks = new Map<string, Task>();
  const reasonFor = async (subject: Subject, page: Page | undefined): Promise<Task["why"] | undefined> => {
    if (!page) return moves.has(subject.path) ? "moved" : "new";
    if (isPinnedOrForgotten(store, page)) return undefined;
    const material = subject.children ? childrenText(subject, pages) : (sources.get(subject.path) ?? "");
    const isRead = page.state === "active" && lastModelInput(store, page, "page") === digestOf(subject.path, material);
    if (!isRead || subject.children?.some((child) => tasks.has(child))) return "changed";
    if (await citesWhatChanged(store, page, tree)) return "outdated";
    return force ? "forced" : undefined;
  };
  for (const subject of subjects.filter(({ path }) => isInside(path, within))) {
    const { path, children } = subject;
    const why = await reasonFor(subject, pages.get(path));
    const hasMaterial = children?.some((child) => tasks.has(child) || pages.get(child)?.state === "active") ?? true;
    if (!why || !hasMaterial) continue;
    const before = pages.get(path) ?? moves.get(path);
    const material = children
      ? Math.min(children.length * PAGE_TOKENS, MOST.children / 4)
      : tokensIn((sources.get(path) ?? "").slice(0, MOST.source)) * WITH_FACTS;
    const tokens = Math.round(material + tokensIn(FILE_TASK + (before?.text ?? "")));
    tasks.set(path, { ...subject, why, before, tokens });
  }
  const moved = new Set(moves.values());
  const gone = standing.filter((page) => !moved.has(page) && isInside(page.source, within));
  return { tasks: [...tasks.values()], gone, pages, sources };
}

export function childPages({ children = [] }: Subject, pages: Map<string, Page>): Page[] {
  return children.flatMap((child) => pages.get(child) ?? []).filter(({ state }) => state === "active");
}

export function childrenText(subject: Subject, pages: Map<string, Page>): string {
  return childPages(subject, pages)
    .map(({ text }) => text)
    .join("\n");
}

/** True if a claim of the page fails although its own file is unchanged, as when a name in another file is gone. */
async function citesWhatChanged(store: Store, page: Page, tree: WorkingTree): Promise<boolean> {
  for (const claim of anchorOf(store, page)?.claims ?? []) {
    if (!claim.invented && hasFailed(await judge(claim, tree, IGNORE_MOVES))) return true;
  }
  return false;
}

/** The pages whose file or folder has moved to a path that `isFree`, by new path. A folder follows its files. */
async function movesOf(
  store: Store,
  orphans: Page[],
  tree: WorkingTree,
  isFree: (path: string) => boolean,
): Promise<Map<string, Page>> {
  const moves = new Map<string, Page>();
  const unplaced = new Map(orphans.map((page) => [page.source, page]));
  for (const page of orphans) {
    const anchor = anchorOf(store, page);
    const [target] = anchor?.claims.find(({ kind }) => kind === "file")?.targets ?? [];
    const moved = anchor && target?.path === page.source && (await moveFinder(anchor, tree)(target));
    if (!moved) continue;
    let from = page.source;
    let to = moved.path;
    for (; from !== to && from !== "." && to !== "."; [from, to] = [posix.dirname(from), posix.dirname(to)]) {
      const each = unplaced.get(from);
      if (!each || !isFree(to) || moves.has(to)) continue;
      moves.set(to, each);
      unplaced.delete(from);
    }
  }
  return moves;
}
