// A language model's findings, proposals and opinions, as `check`, `review` and `conflicts` show them.
import { shortId } from "../../base/ids.ts";
import { oneLine } from "../../base/text.ts";
import type { Audit } from "../../extras/assist/audit.ts";
import { type AuditFinding, type Opinion, openFindings, opinionOn } from "../../extras/assist/findings.ts";
import { openProposals, type Proposal } from "../../extras/assist/proposals.ts";
import type { Conflict } from "../../knowledge/graph/find-conflicts.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import type { Context, Style } from "../operation.ts";
import { type EditableView, editableViewOf, recalled } from "../view.ts";
import { payerOf } from "./payer.ts";

export type FindingView = Omit<AuditFinding, "entry"> & { note: EditableView };
export type ProposalView = Omit<Proposal, "project">;

/** Undefined in restricted mode, which hides findings and proposals because they quote stored text. */
function visibleProject({ settings, workspace }: Context): number | undefined {
  return settings.mode === "restricted" ? undefined : workspace.project()?.seq;
}

export function findingViews(context: Context): FindingView[] {
  const project = visibleProject(context);
  return (project ? openFindings(context.store, project) : []).flatMap(({ entry, ...finding }) =>
    entriesBySeq(context.store, [entry]).map((note) => ({ ...finding, note: editableViewOf(note, context) })),
  );
}

export function proposalViews(context: Context): ProposalView[] {
  const project = visibleProject(context);
  return (project ? openProposals(context.store, project) : []).map(({ project: _, ...proposal }) => proposal);
}

export function opinionView(conflict: Conflict, { store, settings }: Context): Opinion | undefined {
  return settings.mode === "restricted" ? undefined : opinionOn(store, conflict);
}

export function opinionRemark(opinion: Opinion | undefined): string {
  return opinion ? ` (a model says ${opinion.verdict}: ${opinion.reason})` : "";
}

export function findingLines(findings: FindingView[], style: Style): string {
  if (findings.length === 0) return "";
  const { paint } = style;
  const lines = findings.map(
    ({ id, note, quote, problem, model }) =>
      `${paint("id", shortId(id))} ${paint("warning", `${model} doubts ${shortId(note.id)}`)}\n  "${quote}"\n  ${problem}`,
  );
  return `${recalled(lines.join("\n"), style)}\nMend the note if the model is right, then \`moorline finding close ID\`.`;
}

export function proposalLines(proposals: ProposalView[], { paint }: Style): string {
  if (proposals.length === 0) return "";
  const lines = proposals.map(
    ({ id, kind, text }) => `${paint("id", shortId(id))} ${paint("quiet", `proposed ${kind}`)}\n  ${oneLine(text)}`,
  );
  return `${lines.join("\n")}\nSettle each with \`moorline proposal accept ID\` or \`moorline proposal reject ID\`.`;
}

export async function runAudit(seqs: number[], context: Context): Promise<Audit> {
  const { checkout, ...payer } = payerOf(context);
  if (context.settings.mode !== "trusted") return { audited: 0, problems: ["An audit needs trusted mode."] };
  if (!checkout) return { audited: 0, problems: ["The project's files are not on this machine."] };
  const { auditNotes } = await import("../../extras/assist/audit.ts");
  const onProgress = (done: number): void => context.progress(`Auditing note ${done + 1} of ${seqs.length}`);
  return auditNotes(entriesBySeq(context.store, seqs), { ...payer, checkout }, onProgress);
}

/** Asks a language model to judge the conflicts, if `llm_uses` allows it. Returns the error message if that fails. */
export async function requestOpinions(conflicts: Conflict[], context: Context): Promise<string | undefined> {
  if (!context.settings.llm_uses.includes("verdicts") || context.settings.mode !== "trusted") return undefined;
  const [{ judgeConflicts }, { orProblem }] = await Promise.all([
    import("../../extras/assist/opinions.ts"),
    import("../../models/llm/complete.ts"),
  ]);
  return (await orProblem(judgeConflicts(conflicts, payerOf(context)))).problem;
}
