import { z } from "zod";
import { RECORDED_AGENTS } from "../../agents/registry.ts";
import { UsageError } from "../../base/errors.ts";
import { count, listed } from "../../base/text.ts";
import { parseTime } from "../../base/time.ts";
import { locateCheckout } from "../../store/projects/checkout.ts";
import { foldersOf } from "../../store/projects/projects.ts";
import { finishJobs, flag, WAIT } from "../inputs.ts";
import { type Context, defineOperation } from "../operation.ts";
import { PROJECT_INPUT } from "../service.ts";
import { describe, type ImportResult, noticesOf, pastImportLine } from "./import-report.ts";

const QUOTED_CLIENTS = RECORDED_AGENTS.map((name) => `\`${name}\``);

const input = z.object({
  file: z.string().optional().describe("A file or folder, or `-` for JSON Lines on stdin."),
  from: z
    .string()
    .optional()
    .describe(`A source from --list, or ${listed(QUOTED_CLIENTS, "or")} for that client's past conversations.`),
  since: z
    .string()
    .optional()
    .describe("Only what was written or changed since this date, or within an age such as 7d."),
  ...PROJECT_INPUT,
  global: flag("Make everything global. --project gathers it in one project instead."),
  thinking: flag("Also keep the model's reasoning in conversations."),
  dry_run: flag("Only report what would happen."),
  wait: WAIT,
  list: flag("Show the stores that are in their usual places."),
  history: flag("Show past imports."),
  undo: z.string().optional().describe("Take back the import with this id, or `last`."),
  yes: flag("Undo without asking."),
});

type Input = z.output<typeof input>;

export const importEntries = defineOperation({
  name: "import",
  description: "Bring in another tool's store, a chat export, Markdown notes or JSON Lines. A second run adds nothing.",
  examples: [
    "import --list",
    "import ~/.mempalace --dry-run",
    "import chatgpt-export.zip --since 2026-01-01",
    "import --from claude",
    "import - --project api < notes.jsonl",
    "import --undo last",
  ],
  access: "write",
  positionals: ["file"],
  input,
  async run(given, context): Promise<ImportResult> {
    const { file, from, list, history, undo } = given;
    if ([file ?? from, list, history, undo].filter(Boolean).length > 1) {
      throw new UsageError("Give only one of a path, --list, --history and --undo.");
    }
    if (given.global && context.workspace.isChosen) throw new UsageError("Give either --global or --project.");
    if (list) return listStores(context);
    if (history)
      return { imports: (await import("../../transfer/exchange/import/undo.ts")).pastImports(context.store) };
    const result = undo ? await confirmAndUndo(undo, given, context) : await importFrom(given, context);
    if (given.wait && !given.dry_run) await finishJobs(context);
    return result;
  },
  render: describe,
  notices: noticesOf,
  failed: (result) => "failed" in result && result.failed > 0,
});

async function listStores(context: Context): Promise<ImportResult> {
  const { findStores } = await import("../../transfer/exchange/import/run.ts");
  const { findTranscripts } = await import("../../agents/history.ts");
  const projects = projectFolders(context);
  const transcripts = RECORDED_AGENTS.map((source) => ({
    source,
    files: findTranscripts(source, process.env, projects).length,
  }));
  return { stores: findStores(context.cwd), transcripts: transcripts.filter(({ files }) => files > 0) };
}

/** Histories that lie beside the code are read in this project alone, since another's may have come with its clone. */
function projectFolders({ cwd, store, workspace }: Context): string[] {
  const project = workspace.project();
  const known = project ? foldersOf(store, project.seq) : [];
  return workspace.isChosen ? known : [...new Set([...known, locateCheckout(cwd).root, cwd])];
}

async function importFrom(given: Input, context: Context): Promise<ImportResult> {
  const { file: path, from, global, thinking, dry_run: dryRun } = given;
  const since = given.since ? parseTime(given.since) : undefined;
  const client = RECORDED_AGENTS.find((name) => name === from?.toLowerCase());
  if (!client) {
    const { runImport } = await import("../../transfer/exchange/import/run.ts");
    return runImport({ path, from, since, project: given.project, global, thinking, dryRun }, context);
  }
  if (path || global) {
    throw new UsageError(
      `--from ${client} finds the transcripts and their projects itself. Leave out ${path ? "the path" : "--global"}.`,
    );
  }
  const { describeBackfill } = await import("../../transfer/backfill/backfill.ts");
  const { backfillNowOrLater } = await import("../../transfer/backfill/later.ts");
  const { store, settings, workspace, progress: onProgress } = context;
  // Create the chosen folder's project if it has none yet, so that transcripts can be matched against it.
  const project = workspace.isChosen ? (workspace.project() ?? workspace.ensureProject()) : undefined;
  const report = await backfillNowOrLater({
    store,
    settings,
    client,
    since,
    project,
    folders: projectFolders(context),
    dryRun,
    reasoning: thinking,
    onProgress,
  });
  const summary = describeBackfill(report);
  return { ...report, summary, imported: report.messages, failed: report.failed.length, errors: report.failed };
}

async function confirmAndUndo(id: string, { yes, dry_run }: Input, context: Context): Promise<ImportResult> {
  const { requireImport, undoImport } = await import("../../transfer/exchange/import/undo.ts");
  const past = requireImport(context.store, id);
  if (dry_run) return { imports: [past] };
  if (!yes && !(await context.confirm(`Undo ${pastImportLine(past)}?`))) {
    throw new UsageError(`Nothing was undone. Confirm with --yes to take back ${pastImportLine(past)}.`);
  }
  const undone = undoImport(context.store, past.id, ({ removed }) =>
    context.progress(`${count(removed, "entry", "entries")} removed`),
  );
  return { id: past.id, ...undone };
}
