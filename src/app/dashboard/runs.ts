// Follows the operations that take minutes, so that any page can show one, stop it, or learn why it failed.
import { z } from "zod";
import { messageOf, UserError } from "../../base/errors.ts";
import { defineOperation, type Operation } from "../../operations/operation.ts";
import { LONG_OPERATIONS, type RunState } from "./wire.ts";

/** The runs under way, and each project's last failed one until the next begins. */
const runs = new Map<RunState, AbortController>();

export function runStates(): RunState[] {
  return [...runs.keys()];
}

export function stopAllRuns(): void {
  for (const controller of runs.values()) controller.abort();
}

export const pagesStop = defineOperation({
  name: "pages stop",
  description: "Stop the update of this project's pages. Those that are written stay.",
  examples: [],
  access: "write",
  input: z.object({}),
  run(_input, { workspace }) {
    const run = runOf("pagesUpdate", workspace.project()?.name ?? null);
    if (run) runs.get(run)?.abort();
    return {};
  },
  render: () => "Stopping.",
});

export function withRunState(offered: string, operation: Operation): Operation {
  const name = LONG_OPERATIONS.find((each) => each === offered);
  if (!name) return operation;
  const run: Operation["run"] = async (input, context) => {
    // Read anew each time, since a first run creates its project.
    const project = (): string | null => context.workspace.project()?.name ?? null;
    const earlier = runOf(name, project());
    if (earlier?.progress) throw new UserError(`${operation.name} is already running here. Wait until it ends.`);
    if (earlier) runs.delete(earlier);
    const state: RunState = { name, project: project(), progress: "Starting" };
    const controller = new AbortController();
    runs.set(state, controller);
    const progress = (message: string): void => void Object.assign(state, { project: project(), progress: message });
    try {
      const result = await operation.run(input, { ...context, progress, signal: controller.signal });
      if (operation.failed?.(result)) state.problems = operation.notices?.(result);
      return result;
    } catch (error) {
      state.problems = [messageOf(error)];
      throw error;
    } finally {
      state.progress = undefined;
      if (!state.problems?.length) runs.delete(state);
    }
  };
  return { ...operation, run };
}

function runOf(name: RunState["name"], project: string | null): RunState | undefined {
  return runStates().find((run) => run.name === name && run.project === project);
}
