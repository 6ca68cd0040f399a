import { resolve } from "node:path";
import { z } from "zod";
import { UsageError } from "../../base/errors.ts";
import { fence } from "../../base/fence.ts";
import { shortId } from "../../base/ids.ts";
import type { Settings } from "../../base/settings.ts";
import { clip, count, oneLine } from "../../base/text.ts";
import type { Audit } from "../../extras/assist/audit.ts";
import type { Findings } from "../../knowledge/claims/instructions/finding.ts";
import type { Status } from "../../knowledge/claims/verdict.ts";
import { openConflicts } from "../../knowledge/graph/conflicts.ts";
import type { Conflict } from "../../knowledge/graph/find-conflicts.ts";
import { hiddenSharedNotes } from "../../knowledge/shared/visibility.ts";
import { selectedSeqs } from "../../store/entries/filter.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import { shelvesIn } from "../../store/indexes/shelves.ts";
import { type Checkout, locateCheckout } from "../../store/projects/checkout.ts";
import { folderNamedBy } from "../../store/projects/homes.ts";
import { GLOBAL } from "../../store/projects/projects.ts";
import { problemNotices, type SharedProblem, sharedProblems } from "../../transfer/share/problems.ts";
import { type FindingView, findingLines, findingViews, runAudit } from "../assist/opinions.ts";
import { describeConflict } from "../conflict-view.ts";
import { flag } from "../inputs.ts";
import { type Caller, type Context, defineOperation, ONLY_READS, type Style } from "../operation.ts";
import { checkContext, type EntryView, headline, listing, viewOf, WITHHELD_TEXT } from "../view.ts";
import { historyNotices, renderFindings } from "./docs-wording.ts";
import type { NoteRun } from "./run-commands.ts";
import { notesWithCommandsHere, unapprovedNotices } from "./verify.ts";

const BATCH_SIZE = 100;
const SHOWN_CONFLICTS = 20;
const BRIEF = { notes: 20, chars: 1000 };

interface CheckReport {
  ok: boolean;
  notes: number;
  counts: Record<Status, number>;
  limits: { contradicted: number; stale: number };
  contradicted: EntryView[];
  stale: EntryView[];
  /** Pairs of notes that should not both stand. They do not make the check fail. */
  conflicts: { kind: Conflict["kind"]; older: string; newer: string }[];
  /** The files under `.moorline/` that cannot be read. One is enough to make the check fail. */
  skipped: SharedProblem[];
  /** The commands that were run first, under `check_runs_commands`. */
  commands?: NoteRun[];
  /** The open findings of a language model's audits. They are opinions, and do not make the check fail. */
  findings: FindingView[];
  audit?: Audit;
  brief?: string;
}

const limit = (what: string): z.ZodOptional<z.ZodInt> =>
  z.int().min(0).optional().describe(`Fail when more notes than this are ${what}, in place of \`check_max_${what}\`.`);

const INPUT = z.object({
  max_contradicted: limit("contradicted"),
  max_stale: limit("stale"),
  brief: flag("Print instructions with which an agent can repair the notes."),
  llm: flag("Also have a language model compare each note with the code that it cites."),
  docs: flag("Check the agents' instruction files, such as AGENTS.md, in place of the notes. Needs no setup."),
  path: z.array(z.string()).optional().describe("With --docs, the files or folders to check in their place."),
});
type Input = z.output<typeof INPUT>;
type DocsReport = Findings & { ok: boolean };

export const check = {
  // Only the store knows where a project of a given name is.
  runWithoutStore(settings: Settings, input: Input & { project?: string }, caller: Caller) {
    const folder = input.project ? folderNamedBy(caller.cwd, input.project) : caller.cwd;
    return input.docs && folder ? runDocs(input, locateCheckout(folder), settings, caller) : undefined;
  },
  ...defineOperation({
    name: "check",
    description: "Check the notes, or the instruction files, against the code. Exits 1 past the limits.",
    examples: [
      "check",
      "check --max-stale 0",
      "check --llm",
      "check --brief | claude -p",
      "check --docs",
      "check --docs README.md docs",
    ],
    access: "read",
    input: INPUT,
    positionals: ["path"],
    tool: {
      set: "maintenance",
      annotations: ONLY_READS,
      description: "List the notes that the code has outdated.",
      fields: { brief: "" },
    },
    run(input, context): Promise<CheckReport | DocsReport> {
      if (input.docs) return runDocs(input, context.workspace.checkout(), context.settings, context);
      if (input.path) throw new UsageError("A path goes with --docs. Without that, every note is checked.");
      return checkNotes(input, context);
    },
    render: (report, style) => ("files" in report ? renderFindings(report, style) : renderNotes(report, style)),
    notices: (report) => ("files" in report ? historyNotices(report) : noticesOnNotes(report)),
    failed: ({ ok }) => !ok,
  }),
};

async function runDocs(
  { path = [], brief, llm, max_contradicted = 0, max_stale = Infinity }: Input,
  checkout: Checkout | undefined,
  settings: Settings,
  { cwd, progress }: Caller,
): Promise<DocsReport> {
  if (brief || llm) throw new UsageError(`--${brief ? "brief" : "llm"} is for notes. Leave out either it or --docs.`);
  const { checkDocs } = await import("./check-docs.ts");
  const result = await checkDocs(checkout, settings, { paths: path.map((each) => resolve(cwd, each)), progress });
  const stale = result.findings.filter(({ status }) => status === "stale").length;
  return { ok: result.findings.length - stale <= max_contradicted && stale <= max_stale, ...result };
}

async function checkNotes(input: Input, context: Context): Promise<CheckReport> {
  const { store, settings, progress } = context;
  const { verdictsFor } = await import("../../knowledge/claims/verdicts.ts");
  const commands = await runCommands(context);
  const checking = { ...checkContext(context), thorough: true };
  const shelves = checking.project ? shelvesIn(store, { projects: [checking.project.seq], groups: ["notes"] }) : [];
  const seqs = selectedSeqs(store, {
    shelves: shelves.map(({ seq }) => seq),
    filter: { except: hiddenSharedNotes(checking) },
  });

  const counts = { fresh: 0, stale: 0, contradicted: 0, unchecked: 0 };
  const failing: Pick<CheckReport, "contradicted" | "stale"> = { contradicted: [], stale: [] };
  for (let done = 0; done < seqs.length; done += BATCH_SIZE) {
    if (done > 0) progress(`${done} of ${seqs.length} notes checked`);
    const entries = entriesBySeq(store, seqs.slice(done, done + BATCH_SIZE));
    const verdicts = await verdictsFor(entries, checking);
    for (const view of entries.map((entry) => viewOf(entry, context, verdicts.get(entry.seq)))) {
      counts[view.status]++;
      if (view.status === "contradicted" || view.status === "stale") failing[view.status].push(view);
    }
  }
  for (const views of Object.values(failing)) views.sort((a, b) => b.importance - a.importance);

  const limits = {
    contradicted: input.max_contradicted ?? settings.check_max_contradicted,
    stale: input.max_stale ?? settings.check_max_stale,
  };
  const skipped = sharedProblems(context);
  const ok = skipped.length === 0 && counts.contradicted <= limits.contradicted && counts.stale <= limits.stale;
  const brief = input.brief ? repairBrief([...failing.contradicted, ...failing.stale]) : undefined;
  const open = checking.project ? openConflicts(store, checking.project.seq) : [];
  const conflicts = open.map(({ kind, older, newer }) => ({ kind, older: older.id, newer: newer.id }));
  const audit = input.llm ? await runAudit(seqs, context) : undefined;
  const findings = findingViews(context);
  return { ok, findings, audit, notes: seqs.length, counts, limits, ...failing, conflicts, skipped, commands, brief };
}

function renderNotes(report: CheckReport, style: Style): string {
  const { notes, counts, contradicted, stale, conflicts, findings, audit, brief } = report;
  if (brief) return brief;
  const failing = [...contradicted, ...stale];
  const tallies = Object.entries(counts).map(([status, amount]) => `${amount} ${status}`);
  const summary = `${count(notes, "note")}: ${tallies.join(", ")}.`;
  const pairs = conflicts
    .slice(0, SHOWN_CONFLICTS)
    .map(({ kind, older, newer }) => `  ${shortId(older)} ${describeConflict({ id: newer, kind, newer: true })}`);
  const parts = [
    failing.length > 0 && listing(failing, style),
    pairs.length > 0 && [`${count(conflicts.length, "open conflict")} between notes:`, ...pairs].join("\n"),
    findingLines(findings, style),
    summary + (audit ? ` A model read ${audit.audited}.` : ""),
  ];
  return parts.filter(Boolean).join("\n\n");
}

function noticesOnNotes({ counts, limits, skipped, commands = [], audit }: CheckReport): string[] {
  return [
    ...(audit?.problems ?? []).map((problem) => `The audit is not complete. ${problem}`),
    ...unapprovedNotices(commands),
    ...problemNotices(skipped),
    ...(["contradicted", "stale"] as const)
      .filter((status) => counts[status] > limits[status])
      .map((status) => `Over the limit of ${count(limits[status], `${status} note`)}. Revise, confirm or forget them.`),
  ];
}

/** Runs only the commands that are approved already. `check` never asks, since it runs in scripts and git hooks. */
async function runCommands(context: Context): Promise<NoteRun[] | undefined> {
  const { settings, store } = context;
  if (!settings.check_runs_commands || settings.mode !== "trusted" || !store.writable) return undefined;
  const { runNoteCommands } = await import("./run-commands.ts");
  const notes = (await notesWithCommandsHere(context)).filter(({ project }) => project !== GLOBAL);
  return runNoteCommands(notes, { ...context, confirm: async () => false });
}

const PLAIN: Style = { forAgent: true, paint: (_role, text) => text };

function repairBrief(failing: EntryView[]): string {
  if (failing.length === 0) return "No note in this project's memory needs repair.";
  const shown = failing.slice(0, BRIEF.notes);
  const items = shown.map(
    (view) => `${headline(view, PLAIN)}\n  ${view.withheld ? WITHHELD_TEXT : clip(oneLine(view.text), BRIEF.chars)}`,
  );
  const left = failing.length - shown.length;
  return [
    `The code has changed under ${count(failing.length, "note")} in this project's Moorline memory.`,
    "For each note below, read the code that it cites (`moorline why ID` lists the commits since). Then do one of:",
    '- It still holds: `moorline confirm ID`, or the revise tool with "confirm".',
    '- It needs correcting: `moorline revise ID "new text"`, with the present paths and names.',
    "- It no longer applies: `moorline forget ID`.",
    ...(shown.some(({ shared }) => shared) ? ["A shared note is corrected in its file, or deleted with it."] : []),
    "Do not change the code to fit a note, and do not confirm one without reading its code.",
    fence(items.join("\n")),
    `Run \`moorline check --brief\` again when done${left > 0 ? `, for the other ${left}` : ""}.`,
  ].join("\n");
}
