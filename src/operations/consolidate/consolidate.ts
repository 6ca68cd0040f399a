import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { count, oneLine } from "../../base/text.ts";
import { isoTime } from "../../base/time.ts";
import type { Applied } from "../../extras/consolidate/apply.ts";
import { lastRun, type Run, recordRun } from "../../extras/consolidate/runs.ts";
import type { Plan, Step, Unresolved } from "../../extras/consolidate/step.ts";
import { ago } from "../../knowledge/sessions/age.ts";
import { GLOBAL } from "../../store/projects/projects.ts";
import { flag } from "../inputs.ts";
import { type Context, defineOperation, type Style } from "../operation.ts";
import { checkContext } from "../view.ts";

const SCOPE = { global: flag("The global notes, in place of this project's.") };
const PLAIN: Pick<Style, "paint"> = { paint: (_role, text) => text };

function projectOf({ global }: { global?: boolean }, { workspace }: Context): number {
  return global ? GLOBAL : workspace.ensureProject().seq;
}

export const consolidate = defineOperation({
  name: "consolidate",
  description: "Propose merges, splits and supersessions as a diff, and apply them if you agree.",
  examples: ["consolidate", "consolidate --no-llm --yes", "consolidate --global"],
  access: "write",
  input: z.object({
    ...SCOPE,
    llm: flag("Ask the language model, if there is one; --no-llm offers only duplicates and graph repairs."),
    limit: z.int().min(1).default(200).describe("How many of the newest notes the model reads."),
    yes: flag("Apply the plan without asking."),
  }),
  async run(input, context) {
    const { proposeSteps } = await import("../../extras/consolidate/propose.ts");
    const project = projectOf(input, context);
    const onBatch = (done: number, total: number): void =>
      context.progress(`The model reads part ${done + 1} of ${total}`);
    const request = { project, limit: input.llm === false ? 0 : input.limit, onBatch };
    const { plan, open, read, problem } = await proposeSteps(request, checkContext(context));
    const run = recordRun(context.store, project, plan, open);
    const isAgreed = !isEmpty(plan) && (input.yes || (await context.confirm(`${diffOf(plan, PLAIN)}\n\nApply this?`)));
    const applied = isAgreed ? await apply(run, project, context) : null;
    return { ...plan, open, read, problem, applied, global: project === GLOBAL };
  },
  render({ open, applied, global, ...plan }, style) {
    const scope = global ? " --global" : "";
    const next = applied
      ? describeApplied(applied)
      : `Nothing was changed; \`moorline consolidate apply${scope}\` applies this.`;
    const parts = isEmpty(plan) ? [openLines(open), "Nothing to tidy."] : [diffOf(plan, style), openLines(open), next];
    return parts.filter(Boolean).join("\n\n");
  },
  notices: ({ problem }) =>
    problem ? [`${problem} For the rest, only duplicates and graph repairs are offered.`] : [],
});

export const consolidateApply = defineOperation({
  name: "consolidate apply",
  description: "Apply the plan that `consolidate` last showed, without asking the model again.",
  examples: ["consolidate apply"],
  access: "write",
  input: z.object(SCOPE),
  run(input, context) {
    const project = projectOf(input, context);
    const run = lastRun(context.store, project);
    if (!run?.plan) throw new UserError("No plan is waiting. Make one with `moorline consolidate`.");
    return apply(run, project, context);
  },
  render: describeApplied,
});

export const consolidateUndo = defineOperation({
  name: "consolidate undo",
  description: "Take back the last consolidation that was applied, as further revisions.",
  examples: ["consolidate undo"],
  access: "write",
  input: z.object(SCOPE),
  async run(input, context) {
    const run = lastRun(context.store, projectOf(input, context), { applied: true });
    if (!run) throw new UserError("There is no consolidation to undo.");
    return (await import("../../extras/consolidate/apply.ts")).undoRun(context.store, run, context.author);
  },
  render: ({ steps, skipped }) => [`Took back ${count(steps, "step")}.`, openLines(skipped)].filter(Boolean).join("\n"),
});

export const consolidateStatus = defineOperation({
  name: "consolidate status",
  description: "Say when `consolidate` last ran, and what it left open.",
  examples: ["consolidate status"],
  access: "read",
  input: z.object(SCOPE),
  run({ global }, { store, workspace }) {
    const project = global ? GLOBAL : workspace.project()?.seq;
    const run = project === undefined ? undefined : lastRun(store, project);
    const waiting = run?.plan?.steps.length ?? 0;
    const applied = run?.applied?.length ?? 0;
    return { last_run: run ? isoTime(run.at) : null, waiting, applied, open: run?.open ?? [] };
  },
  render({ last_run, waiting, applied, open }) {
    if (!last_run) return "`consolidate` has not run here.";
    const summary = `Last run ${ago(Date.parse(last_run))}: ${count(applied, "step")} applied, ${waiting} waiting.`;
    return [summary, openLines(open)].filter(Boolean).join("\n");
  },
});

async function apply(run: Run, project: number, context: Context): Promise<Applied> {
  return (await import("../../extras/consolidate/apply.ts")).applyRun(
    run,
    project,
    context.author,
    checkContext(context),
  );
}

function isEmpty({ steps, dangling }: Plan): boolean {
  return steps.length + dangling === 0;
}

function diffOf({ steps, dangling }: Plan, { paint }: Pick<Style, "paint">): string {
  const hunk = ({ kind, notes, texts, reason }: Step): string =>
    [
      `${paint("strong", kind)} ${paint("quiet", reason)}`,
      ...notes.map(({ id, text }, index) => {
        const line = `${shortId(id)} ${oneLine(text)}`;
        return index === 0 && texts.length === 0 ? `  ${line}` : paint("warning", `- ${line}`);
      }),
      ...texts.map((text, index) =>
        paint("id", `+ ${index === 0 ? shortId(notes[0].id) : "new     "} ${oneLine(text)}`),
      ),
    ].join("\n");
  const repair = `${paint("strong", "repair")} Delete ${count(dangling, "automatic link")} to retired notes.`;
  return [...steps.map(hunk), ...(dangling > 0 ? [repair] : [])].join("\n\n");
}

function openLines(open: Unresolved[]): string {
  const lines = open.map(({ ids, reason }) => `  ${ids.map(shortId).join(", ")}: ${reason}`);
  return open.length > 0 ? ["Left for you:", ...lines].join("\n") : "";
}

function describeApplied({ steps, links, skipped }: Applied): string {
  const repairs = links > 0 ? ` and deleted ${count(links, "automatic link")}` : "";
  const undo = steps > 0 ? " `moorline consolidate undo` takes the steps back." : "";
  return [`Applied ${count(steps, "step")}${repairs}.${undo}`, openLines(skipped)].filter(Boolean).join("\n");
}
