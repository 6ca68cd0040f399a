import { z } from "zod";
import { UsageError, UserError } from "../../base/errors.ts";
import { MAX_LABEL_CHARS } from "../../base/limits.ts";
import { redactSecrets } from "../../base/redact/secrets.ts";
import { OUTCOMES, PHASES, type TaskOutcome } from "../../knowledge/sessions/metrics/report-types.ts";
import {
  isKnownTask,
  labelOf,
  NO_TASK,
  outcomeOf,
  setOutcome,
  spanAt,
  startSpan,
  type Work,
  workAt,
} from "../../knowledge/sessions/metrics/tasks.ts";
import { readHead } from "../../store/projects/checkout.ts";
import { flag } from "../inputs.ts";
import { defineOperation, WRITES } from "../operation.ts";

interface Tagged extends Work {
  outcome: TaskOutcome | null;
  /** The tag in MOORLINE_TASK, if that overrides the one just set. */
  overridden_by?: string;
}

export const task = defineOperation({
  name: "task",
  description: "Name the task that work here counts towards, or say how it ended. The default is the branch.",
  examples: [
    "task refunds",
    "task --phase review",
    "task --outcome merged",
    "task old-idea --outcome abandoned",
    "task",
  ],
  access: "write",
  positionals: ["name"],
  input: z.object({
    name: z.string().max(MAX_LABEL_CHARS).optional().describe("The task. The default is the current one."),
    phase: z.enum(PHASES).optional().describe("The phase that the work is in from now on."),
    outcome: z.enum(OUTCOMES).optional().describe("End the task in this way."),
    clear: flag("Count towards the branch again."),
  }),
  tool: {
    set: "maintenance",
    annotations: WRITES,
    description: "Name the current task or its phase, or end it with an outcome.",
    fields: { name: "", phase: "", outcome: "" },
  },
  async run({ name, phase, outcome, clear }, context): Promise<Tagged> {
    const { store, settings, workspace } = context;
    const named = labelOf(name && redactSecrets(name).text);
    if (name !== undefined && !named) throw new UsageError("A task's name cannot be blank. Give one, or leave it out.");
    if (clear && (named || phase || outcome)) throw new UsageError("--clear takes nothing else.");
    if (phase && outcome) throw new UsageError("Give either a phase or an outcome, not both.");
    const project = (workspace.project() ?? workspace.ensureProject()).seq;
    const checkout = workspace.checkout();
    const root = (): string => {
      if (checkout) return checkout.root;
      throw new UserError("That project has no folder on this machine. Only a named task's outcome can be set.");
    };
    const branch = checkout && readHead(checkout).branch;
    const current = (): Work => workAt(store, { root: root(), at: Date.now(), tag: settings.task, branch });
    const described = (work: Work): Tagged => ({
      ...work,
      outcome: work.task ? outcomeOf(store, project, work.task) : null,
    });

    if (clear) store.write(() => startSpan(store, project, root(), NO_TASK));
    if (!named && !phase && !outcome) return described(current());
    const chosen = named ?? current().task;
    if (!chosen) throw new UsageError("There is neither a task nor a branch here. Give the task's name.");
    if (outcome && named && named !== branch && named !== labelOf(settings.task)) {
      await (await import("./catch-up.ts")).catchUp(context);
      if (!isKnownTask(store, project, named)) {
        throw new UserError(
          `No work was counted towards ${JSON.stringify(named)}. See the tasks in \`moorline report\`.`,
        );
      }
    }
    store.write(() => {
      setOutcome(store, project, chosen, outcome ?? null);
      if (outcome) return;
      const span = spanAt(store, root(), Date.now());
      const isNamed = named !== null || (span?.task === chosen && span.named === 1);
      startSpan(store, project, root(), { task: chosen, phase: phase ?? null, named: isNamed ? 1 : 0 });
    });
    const tag = labelOf(settings.task);
    return {
      ...described({ task: chosen, phase: phase ?? null }),
      ...(!outcome && tag && tag !== chosen && { overridden_by: tag }),
    };
  },
  render({ task: name, phase, outcome }, { paint }) {
    if (name === null) return "Work here counts towards no task. Name one with `moorline task NAME`.";
    if (outcome) return `The task ${paint("id", name)} ended as ${outcome}.`;
    return `Work here counts towards ${paint("id", name)}${phase ? `, in the phase ${phase}` : ""}.`;
  },
  notices: ({ overridden_by }) =>
    overridden_by ? [`Conversations that have MOORLINE_TASK still count towards ${overridden_by}.`] : [],
});
