import { shortId } from "../../base/ids.ts";
import { count, oneLine } from "../../base/text.ts";
import { localDay } from "../../base/time.ts";
import type { BackfillReport } from "../../transfer/backfill/backfill.ts";
import type { ImportReport, ImportWarning } from "../../transfer/exchange/import/report.ts";
import type { FoundStore } from "../../transfer/exchange/import/run.ts";
import type { PastImport, Undone } from "../../transfer/exchange/import/undo.ts";
import type { RecordLocation } from "../../transfer/exchange/import-record.ts";
import type { Style } from "../operation.ts";
import { redactionNotice } from "../view.ts";

const LISTED_PROJECTS = 8;

type Listed = { stores: FoundStore[]; transcripts: { source: string; files: number }[] };
type Backfilled = Omit<BackfillReport, "failed"> & {
  summary: string;
  imported: number;
  failed: number;
  errors: BackfillReport["failed"];
};

export type ImportResult = ImportReport | Backfilled | Listed | { imports: PastImport[] } | ({ id: string } & Undone);

const entries = (amount: number): string => count(amount, "entry", "entries");
const joined = (parts: unknown[], separator: string): string => parts.filter(Boolean).join(separator);

export function describe(result: ImportResult, style: Style): string {
  if ("summary" in result) return result.summary;
  if ("stores" in result) return describeStores(result, style);
  if ("imports" in result) return result.imports.map(pastImportLine).join("\n") || "There is no import to undo.";
  if ("imported" in result) return describeImport(result);
  const { removed, reverted, kept } = result;
  const rest = [
    reverted && `reverted ${entries(reverted)}`,
    kept && `kept ${entries(kept)} that you edited or linked since`,
  ];
  return `${joined([`Removed ${entries(removed)}`, ...rest], "; ")}.`;
}

function describeImport(report: ImportReport): string {
  const { dry_run, revised, moved, skipped, older, failed, projects, source, id } = report;
  const added = `${dry_run ? "Would import" : "Imported"} ${amounts(report.imported, report)}`;
  const rest = [
    revised && `${count(revised, "change")} taken over`,
    moved && `${moved} moved out of projects that have no folder`,
    skipped && `${skipped} already known`,
    older && `${older} from before --since`,
    failed && `${count(failed, "record")} refused`,
  ];
  const places = projects.slice(0, LISTED_PROJECTS).map(({ name, entries: amount }) => `  ${name}: ${entries(amount)}`);
  return joined(
    [
      `${joined([source === "jsonl" ? added : `${added} from ${source}`, ...rest], "; ")}.`,
      ...places,
      projects.length > places.length && `  and ${count(projects.length - places.length, "more project")}`,
      id && `\`moorline import --undo ${shortId(id)}\` takes it back.`,
    ],
    "\n",
  );
}

export function pastImportLine(past: PastImport): string {
  const { id, started_at, source, path, finished } = past;
  const origin = `${source} ${path === "-" ? "on stdin" : oneLine(path)}${finished ? "" : " (interrupted)"}`;
  const changes = past.revised + past.moved;
  const what = joined([amounts(past.entries, past), changes && count(changes, "change")], ", ");
  return `${shortId(id)}, ${localDay(started_at)}: ${what} from ${origin}`;
}

export function noticesOf(result: ImportResult): string[] {
  if (!("redacted" in result)) return [];
  const { errors, failed, warnings, redacted } = result;
  return [
    ...errors.map(({ message, ...place }) => joined([placeName(place), message], ": ")),
    ...(failed > errors.length ? [`And ${count(failed - errors.length, "more record")}.`] : []),
    ...warnings.map(warningLine),
    ...redactionNotice(redacted),
  ];
}

function placeName({ file, line, record }: RecordLocation): string {
  return joined([file, line && `Line ${line}`, record], ", ");
}

function warningLine({ message, records, places, fields }: ImportWarning): string {
  const more = records > places.length && `and ${count(records - places.length, "other")}`;
  const where = joined([joined(places.map(placeName), "; "), more], " ");
  return joined([oneLine(where), joined([message, fields.length > 0 && `(${fields.join(", ")})`], " ")], ": ");
}

function amounts(amount: number, { links, facts }: { links: number; facts: number }): string {
  return joined([entries(amount), links && count(links, "link"), facts && count(facts, "fact")], ", ");
}

function describeStores({ stores, transcripts }: Listed, { paint }: Style): string {
  const rows = [
    ...stores.map(({ source, path }) => ({ source, what: oneLine(path) })),
    ...transcripts.map(({ source, files }) => ({ source, what: count(files, "transcript") })),
  ];
  if (rows.length === 0)
    return "No other tool's store is in its usual place. `moorline import PATH` reads one elsewhere.";
  const lines = rows.map(({ source, what }) => `${paint("strong", source.padEnd(14))} ${what}`);
  return [...lines, "Import one with `moorline import --from NAME`, or by its path."].join("\n");
}
