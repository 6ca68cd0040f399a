import type { Content } from "../../store/entries/entry.ts";
import type { ClaimReport } from "../claims/anchor-wording.ts";
import type { ConflictView } from "../conflict-view.ts";

export interface RevisionRequest {
  id: string;
  change: Partial<Content>;
  revision?: number;
  files?: string[];
  confirm?: boolean;
}

export interface Revised extends ClaimReport {
  id: string;
  revision: number;
  changed: boolean;
  confirmed: boolean;
  /** The text holds a change that someone else made after the given revision. */
  merged: boolean;
  conflicts: ConflictView[];
  /** The file that was written, for a shared note. */
  path?: string;
  /** The archived private note that keeps a shared note's earlier text, if git does not have that. */
  archived?: string;
}
