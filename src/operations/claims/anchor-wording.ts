import { realpathSync } from "node:fs";
import { relative } from "node:path";
import { UsageError } from "../../base/errors.ts";
import { oneLine } from "../../base/text.ts";
import { anchorFor, anchorNow } from "../../knowledge/claims/anchoring/anchor-note.ts";
import { filesOfMap, pathsFromRoot } from "../../knowledge/claims/anchoring/given-files.ts";
import { type Anchor, anchorOf, givenFiles, writeAnchor } from "../../knowledge/claims/anchors.ts";
import { citedCode, describeClaim, kindOf } from "../../knowledge/claims/kinds/all.ts";
import { staysInside } from "../../knowledge/claims/tree.ts";
import type { Entry } from "../../store/entries/entry.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import type { Context } from "../operation.ts";
import { suggestFiles } from "./suggest-files.ts";

export interface AnchorRequest {
  text: string;
  /** The paths as they were typed. Without any, the files of the earlier wording stay. */
  files?: string[];
  area?: string;
  /** The entry that this wording revises or repeats. */
  before?: Entry;
  isConfirmed?: boolean;
}

/** What a save reports about the note's claims. */
export interface ClaimReport {
  /** What the note will be checked against. */
  claims: string[];
  /** What it will not be checked against, though the writer may expect so. */
  warnings: string[];
}

export interface AnchoredWording {
  anchor: Anchor;
  report: ClaimReport;
  /** Stores the anchor for the entry that has the wording. Must run in a transaction. */
  writeFor(entry: Entry): void;
}

/** Reads the claims of a wording that is about to be saved. */
export async function anchorWording(
  request: AnchorRequest,
  checkout: Checkout | undefined,
  { store, cwd }: Context,
): Promise<AnchoredWording> {
  const { text, files: typed = [], before, isConfirmed } = request;
  if (!checkout && (typed.length > 0 || request.area)) {
    throw new UsageError("Files and areas need a project whose folder is on this machine. Save it from that folder.");
  }
  const earlier = before && (checkout ? await anchorFor(store, before, checkout) : anchorOf(store, before));
  const area = request.area ?? earlier?.claims.find(({ kind }) => kind === "area")?.cited;
  let files = checkout && typed.length > 0 ? pathsFromRoot(typed, cwd, checkout) : givenFiles(earlier);
  if (checkout && area !== undefined) {
    // A map of a whole folder also covers the files that are new in it.
    const isWhole = typed.length === 0 && coversWholeFolder(earlier);
    files = await filesOfMap(area, isWhole ? [] : files, checkout);
  }
  const folder = checkout && relative(checkout.root, realpathSync(cwd));
  const suggest = checkout && ((sentence: string): string[] => suggestFiles(store, checkout, sentence));
  const wording = { text, files, area, suggest, folder: folder && staysInside(folder) ? folder : undefined };
  // Saving a map again replaces it, so that it can be `FRESH` although the old one had a claim of an unknown kind.
  const claims = earlier?.claims.filter(({ kind }) => kind !== "unreadable" || request.area === undefined) ?? [];
  const replaced = earlier && { anchor: { ...earlier, claims }, isConfirmed };
  const { anchor, error } = await anchorNow(wording, checkout, replaced);
  const report = reportOn(anchor, typed.length > 0 ? files : [], error);
  return { anchor, report, writeFor: (entry) => writeAnchor(store, entry, anchor) };
}

function reportOn(anchor: Anchor, typedFiles: string[], error: string | undefined): ClaimReport {
  const recorded = new Set(givenFiles(anchor));
  const absent = error ? [] : typedFiles.filter((path) => !recorded.has(path));
  const warnings = [
    ...(error ? [`Its claims could not be read: ${error}`] : []),
    ...absent.map((path) => `${path} does not exist, so the note is not checked against it.`),
    ...new Set(anchor.claims.flatMap((claim) => kindOf(claim).warning?.(claim) ?? [])),
  ];
  const checked = anchor.claims.filter((claim) => citedCode(claim).length > 0);
  const listed = checked.filter((claim, index) => !kindOf(claim).isImplied?.(claim, checked.toSpliced(index, 1)));
  return { claims: [...new Set(listed.map(describeClaim))], warnings: warnings.map(oneLine) };
}

function coversWholeFolder(anchor: Anchor | undefined): boolean {
  const area = anchor?.claims.find((claim) => claim.kind === "area");
  const files = new Set(givenFiles(anchor));
  return area?.targets[0]?.path === area?.cited && Boolean(area?.known.every((path) => files.has(path)));
}
