import { codeOf, UserError } from "../../../base/errors.ts";
import { redactSecrets } from "../../../base/redact/secrets.ts";
import { clip, oneLine } from "../../../base/text.ts";
import type { RecordLocation, Warn } from "../import-record.ts";
import type { ImportOrigin } from "./journal.ts";

const MAX_LISTED_ERRORS = 20;
const IN_A_WARNING = { places: 3, fields: 40, fieldChars: 40 };

export interface ImportWarning {
  message: string;
  /** How many records it holds for. */
  records: number;
  /** The first few of them. */
  places: RecordLocation[];
  /** The first few of the fields that it is about. */
  fields: string[];
}

export interface ImportReport extends ImportOrigin {
  /** Names the import to `--undo`. Null if it changed nothing. */
  id: string | null;
  dry_run: boolean;
  /** New entries. */
  imported: number;
  /** Entries and facts that had changed at their source. */
  revised: number;
  /** Entries that an earlier run had left in a project without a folder. */
  moved: number;
  links: number;
  facts: number;
  /** Records that were already stored, forgotten or purged. */
  skipped: number;
  /** Records from before `since`. */
  older: number;
  failed: number;
  /** The first few errors. */
  errors: (RecordLocation & { message: string })[];
  warnings: ImportWarning[];
  /** How many new entries each project has. */
  projects: { name: string; entries: number }[];
  redacted: string[];
}

export function emptyReport(origin: ImportOrigin, dryRun: boolean): ImportReport {
  const counts = { imported: 0, revised: 0, moved: 0, links: 0, facts: 0, skipped: 0, older: 0, failed: 0 };
  return { id: null, ...origin, dry_run: dryRun, ...counts, errors: [], warnings: [], projects: [], redacted: [] };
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

/** Adds one record's warnings to the report, where each message is listed once. */
export function warnerFor({ warnings }: ImportReport, place: RecordLocation): Warn {
  const counted = new Set<string>();
  return (message, field) => {
    const warning = warnings.find((each) => each.message === message) ?? {
      message,
      records: 0,
      places: [],
      fields: [],
    };
    if (warning.records === 0) warnings.push(warning);
    if (!counted.has(message) && ++warning.records <= IN_A_WARNING.places) warning.places.push(place);
    counted.add(message);
    if (!field || warning.fields.length >= IN_A_WARNING.fields) return;
    const name = clip(oneLine(redactSecrets(field).text), IN_A_WARNING.fieldChars);
    if (!warning.fields.includes(name)) warning.fields.push(name);
  };
}
