import { isUtf8 } from "node:buffer";
import { UserError } from "../base/errors.ts";
import { derivedId } from "../base/ids.ts";
import { MAX_MESSAGE_BYTES } from "../base/limits.ts";
import { boundedLines, type Overlong } from "../base/lines.ts";
import { type Draft, isAuthored } from "../memory/entry.ts";
import { admit } from "../memory/intake.ts";
import { hasEntry, twinsOf } from "../memory/lookup.ts";
import { wasPurged } from "../memory/purge.ts";
import { appendRevision, insertRevision, type Revision } from "../memory/revisions.ts";
import { insertEntries } from "../memory/rows.ts";
import { ensureNamedProject, GLOBAL, type Project } from "../project/projects.ts";
import { PRIORITY } from "../store/jobs.ts";
import type { Store } from "../store/store.ts";
import { type Line, parseLine } from "./line.ts";

/** A batch is one transaction, short enough that a save from another process barely waits. */
const BATCH = { entries: 250, chars: 400_000 };
const MAX_LISTED_ERRORS = 20;

export interface ImportReport {
  imported: number;
  /** Already stored, forgotten or purged. */
  skipped: number;
  failed: number;
  /** The first few. */
  errors: { line: number; message: string }[];
  redacted: string[];
}

export interface ImportOptions {
  /** The project for a line that names none, or for every line if `overridesProject`. */
  project(): Project;
  overridesProject: boolean;
  onProgress(report: ImportReport): void;
}

interface Incoming {
  draft: Draft & { id: string };
  /** Whether the id came with the line, as it does in our own exports. */
  hasOwnId: boolean;
  revisions: Revision[];
}

/** Streams JSON Lines into the store. A bad line is reported and the rest go on; a second run adds nothing. */
export async function importLines(
  store: Store,
  stream: AsyncIterable<Uint8Array>,
  options: ImportOptions,
): Promise<ImportReport> {
  const report: ImportReport = { imported: 0, skipped: 0, failed: 0, errors: [], redacted: [] };
  const repeats = new Map<string, number>();
  let batch: Incoming[] = [];
  let batchChars = 0;
  const flush = (): void => {
    const added = batch.length > 0 ? storeBatch(store, batch) : 0;
    report.imported += added;
    report.skipped += batch.length - added;
    [batch, batchChars] = [[], 0];
    options.onProgress(report);
  };

  let number = 0;
  for await (const bytes of boundedLines(stream, MAX_MESSAGE_BYTES)) {
    number++;
    const line = readLine(bytes);
    if (line instanceof UserError) {
      if (++report.failed <= MAX_LISTED_ERRORS) report.errors.push({ line: number, message: line.message });
    } else if (line) {
      report.redacted = [...new Set([...report.redacted, ...line.redacted])];
      batch.push(incoming(line.fields, projectOf(store, line.fields, options), repeats));
      batchChars += line.fields.text.length;
    }
    if (batch.length >= BATCH.entries || batchChars >= BATCH.chars) flush();
  }
  flush();
  return report;
}

/** Nothing for a blank line. */
function readLine(bytes: Buffer | Overlong): { fields: Line; redacted: string[] } | UserError | undefined {
  if ("head" in bytes) return new UserError(`It is over the limit of ${MAX_MESSAGE_BYTES >> 20} MB a line. Split it.`);
  if (!isUtf8(bytes) || bytes.includes(0)) return new UserError("It is not UTF-8 text. Save the file as UTF-8.");
  const text = bytes.toString().trim();
  if (!text) return undefined;
  try {
    const { revisions, ...line } = parseLine(text);
    const { fields, redacted } = admit(line);
    const admitted = revisions?.map((revision) => ({
      ...admit(revision).fields,
      content: admit(revision.content).fields,
    }));
    return { fields: { ...fields, revisions: admitted }, redacted };
  } catch (error) {
    if (error instanceof UserError) return error;
    throw error;
  }
}

function projectOf(store: Store, line: Line, options: ImportOptions): Project | undefined {
  if (line.global) return undefined;
  return line.project && !options.overridesProject ? ensureNamedProject(store, line.project) : options.project();
}

function incoming(line: Line, project: Project | undefined, repeats: Map<string, number>): Incoming {
  const { id, revisions = [], commit, session, source, speaker, created_at, text } = line;
  const kind = line.kind ?? (session ? "message" : "note");
  let derived = derivedId(project?.id, kind, session, source, speaker, created_at, text);
  // With no source or time to tell them apart, the second "ok" of a conversation is still a turn of its own.
  if (kind === "message" && !(source && created_at)) {
    const seen = repeats.get(derived) ?? 0;
    repeats.set(derived, seen + 1);
    derived = derivedId(derived, seen);
  }
  const draft = { ...line, id: id ?? derived, kind, project: project?.seq ?? GLOBAL, git_commit: commit };
  return {
    draft,
    hasOwnId: id !== undefined,
    revisions: [...new Map(revisions.map((each) => [each.number, each])).values()],
  };
}

function storeBatch(store: Store, batch: Incoming[]): number {
  return store.write(() => {
    const distinct = [...new Map(batch.map((each) => [each.draft.id, each])).values()];
    const fresh = distinct.filter((each) => !isKnown(store, each));
    const entries = insertEntries(
      store,
      fresh.map(({ draft }) => draft),
      PRIORITY.bulk,
    );
    for (const [index, entry] of entries.entries()) {
      const revisions = fresh[index]?.revisions ?? [];
      for (const revision of revisions) insertRevision(store, entry, revision);
      if (revisions.length === 0 && isAuthored(entry.kind)) appendRevision(store, entry, "import", entry.author);
    }
    return entries.length;
  });
}

function isKnown(store: Store, { draft, hasOwnId }: Incoming): boolean {
  if (hasEntry(store, draft.id) || wasPurged(store, draft)) return true;
  if (hasOwnId || draft.kind === "message") return false;
  return twinsOf(store, draft).some(({ source }) => !draft.source || source === draft.source);
}
