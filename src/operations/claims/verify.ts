import { z } from "zod";
import { approvalLine } from "../../base/command-text.ts";
import { UsageError, UserError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { clip, count, oneLine } from "../../base/text.ts";
import { editEntry } from "../../store/entries/edit.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { admit } from "../../store/entries/intake.ts";
import { requireEntry } from "../../store/entries/lookup.ts";
import { refuseRetired } from "../../store/entries/successors.ts";
import { shelvesIn } from "../../store/indexes/shelves.ts";
import { GLOBAL } from "../../store/projects/projects.ts";
import { filterHere, ID, scopeOf } from "../inputs.ts";
import { type Context, defineOperation, REWRITES, type Style } from "../operation.ts";
import { lastLines } from "./proof-view.ts";
import type { NoteRun } from "./run-commands.ts";

export const verify = defineOperation({
  name: "verify",
  description: "Run the approved commands that prove notes. A failure marks its note contradicted.",
  examples: ["verify", "verify 3fa9c2"],
  access: "write",
  positionals: ["id"],
  input: z.object({ id: ID.optional().describe("Only this note. The default is this project's and the global ones.") }),
  async run({ id }, context) {
    const { runNoteCommands } = await import("./run-commands.ts");
    const runs = await runNoteCommands(
      id ? [requireNoteWithCommand(id, context)] : await notesWithCommandsHere(context),
      context,
    );
    return { ok: runs.every(({ outcome }) => outcome === "passed"), runs };
  },
  render({ runs }, style) {
    if (runs.length === 0) return 'No note here carries a command. Add one with `moorline verify with ID "COMMAND"`.';
    const tallies = Object.entries(Object.groupBy(runs, ({ outcome }) => outcome)).map(
      ([outcome, own]) => `${own.length} ${outcome}`,
    );
    return [
      ...runs.map((run) => describeRun(run, style)),
      `${count(runs.length, "note")}: ${tallies.join(", ")}.`,
    ].join("\n\n");
  },
  notices: ({ runs }) => unapprovedNotices(runs),
  failed: ({ ok }) => !ok,
});

export const verifyWith = defineOperation({
  name: "verify with",
  description: "Give a note the shell command that proves it. It stays inert until the user approves it.",
  examples: ['verify with 3fa9c2 "test -x scripts/deploy.sh"', 'verify with 3fa9c2 ""'],
  access: "write",
  positionals: ["id", "command"],
  input: z.object({ id: ID, command: z.string().describe("It exits 0 while the note holds. Empty removes it.") }),
  tool: {
    set: "maintenance",
    annotations: REWRITES,
    description: "Give a note a shell command that exits 0 while it holds. Only the user can approve and run it.",
    fields: { id: "", command: "" },
  },
  run({ id, command }, { store, author }) {
    const { fields: change } = admit({ verify: command as string | null });
    const { entry } = editEntry(store, requireEntry(store, id), { change, action: "revise", author });
    return { id: entry.id, verify: entry.verify };
  },
  render: ({ id, verify }, { paint }) =>
    `${paint("id", shortId(id))} ${verify ? `is proved by \`${verify}\`. ${RUNS_LATER}` : "has no command."}`,
});

export const RUNS_LATER = "`moorline verify` runs it once the user has approved it.";

/** The notes with a command that a search here would cover. */
export async function notesWithCommandsHere(context: Context): Promise<Entry[]> {
  const { notesWithCommands } = await import("../../knowledge/claims/commands/runs.ts");
  const scope = scopeOf({ in: ["notes"] }, context);
  const hidden = new Set(filterHere({}, context, scope).except);
  const shelves = shelvesIn(context.store, scope).map(({ seq }) => seq);
  return notesWithCommands(context.store, shelves).filter(({ seq }) => !hidden.has(seq));
}

export function unapprovedNotices(runs: NoteRun[]): string[] {
  const lines = runs
    .filter(({ outcome }) => outcome === "unapproved")
    .map(({ command, global }) => `  ${approvalLine(command)}${global ? " --global" : ""}`);
  if (lines.length === 0) return [];
  return [["Not run, for want of the user's approval. Read each command first:", ...new Set(lines)].join("\n")];
}

function requireNoteWithCommand(id: string, { store, workspace }: Context): Entry {
  const entry = refuseRetired(store, requireEntry(store, id));
  const name = shortId(entry.id);
  if (!entry.verify) throw new UsageError(`${name} has no command. Add one with \`moorline verify with\`.`);
  if (entry.project === GLOBAL || (entry.project === workspace.project()?.seq && workspace.checkout())) return entry;
  throw new UserError(`${name} belongs to a project whose files are not here. Verify it from that project's folder.`);
}

function describeRun({ id, text, command, outcome, failure, output }: NoteRun, { paint }: Style): string {
  return [
    `${paint("id", shortId(id))} ${paint(outcome === "passed" ? "strong" : "warning", outcome)} ${clip(oneLine(text), 100)}`,
    paint("quiet", `$ ${command}`),
    ...(failure ? [...lastLines(output), paint("warning", `It ${failure}, so the note is marked contradicted.`)] : []),
  ].join("\n  ");
}
