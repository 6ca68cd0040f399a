import { codeOf, UserError } from "../../../base/errors.ts";
import type { RecordLocation } from "../import-record.ts";
import type { ImportOrigin } from "./journal.ts";

const MAX_LISTED_ERRORS = 20;

export interface ImportReport extends ImportOrigin {
  /** Names the import to `--undo`. Null if it changed nothing. */
  id: string | null;
  dry_run: boolean;
  /** New entries. */
  imported: number;
  /** Entries and facts that had changed at their source. */
  revised: number;
  links: number;
  facts: number;
  /** Records that were already stored, forgotten or purged. */
  skipped: number;
  /** Records from before `since`. */
  older: number;
  failed: number;
  /** The first few errors. */
  errors: (RecordLocation & { message: string })[];
  /** How many new entries each project has. */
  projects: { name: string; entries: number }[];
  redacted: string[];
}

export function emptyReport(origin: ImportOrigin, dryRun: boolean): ImportReport {
  const counts = { imported: 0, revised: 0, links: 0, facts: 0, skipped: 0, older: 0, failed: 0 };
  return { id: null, ...origin, dry_run: dryRun, ...counts, errors: [], projects: [], redacted: [] };
}

/** Runs one step for one record. If the record is bad, the error is added to the report instead of thrown. */
export function tryRecord<Result>(report: ImportReport, place: RecordLocation, step: () => Result): Result | undefined {
  try {
    return step();
  } catch (error) {
    // A locked or full store would fail every record alike.
    if (!(error instanceof UserError) || codeOf(error.cause).startsWith("SQLITE")) throw error;
    if (++report.failed <= MAX_LISTED_ERRORS) report.errors.push({ ...place, message: error.message });
    return undefined;
  }
}
