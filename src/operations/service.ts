import { z } from "zod";
import { UsageError, UserError } from "../base/errors.ts";
import { plainProblem } from "../base/input-problems.ts";
import type { Settings } from "../base/settings.ts";
import { inheritPauses } from "../knowledge/sessions/inherited-pauses.ts";
import { catchUp } from "../knowledge/sessions/unread.ts";
import { findModel } from "../models/embed/models.ts";
import { wakeForEmbedding } from "../models/embed/queue.ts";
import { explainStoreError } from "../store/db/errors.ts";
import { openStore, type Store } from "../store/db/store.ts";
import { chosenFolder, settingsAt } from "../store/projects/homes.ts";
import { Workspace } from "../store/projects/workspace.ts";
import { backUpIfDue } from "../transfer/repair/backup/schedule.ts";
import { enterWorkspace } from "./enter-workspace.ts";
import type { Access, Caller, Operation } from "./operation.ts";

/** Every operation takes this beside its own input. */
export const PROJECT_INPUT = {
  project: z.string().optional().describe("Act on this project, by name or path, instead of the current folder's."),
};

/**
 * An operation with a step before the store is opened, for when it is damaged or missing. `beforeOpen` returns the
 * input for `run`.
 */
export interface WithBeforeOpen extends Operation {
  beforeOpen(input: Record<string, unknown>, settings: Settings, caller: Caller): Promise<Record<string, unknown>>;
}

/** An operation that needs no store, so that it also works when that is missing or damaged. */
export interface Storeless extends Operation {
  /** Gives nothing if this input does need the store, and `run` is then called. */
  runWithoutStore(settings: Settings, input: Record<string, unknown>, caller: Caller): unknown;
}

export function accessOf(operation: Operation, input: Record<string, unknown>): Access {
  return operation.accessFor?.(input) ?? operation.access;
}

export function isAllowed(access: Access, mode: Settings["mode"]): boolean {
  return mode === "trusted" || access === "read" || (access === "reveal" && mode === "read-only");
}

export function parseInput<Schema extends z.ZodObject>(
  schema: Schema,
  given: unknown,
  nameOf: (key: string) => string = (key) => key,
): z.output<Schema> {
  const { success, data, error } = schema.safeParse(given, { reportInput: true, error: plainProblem });
  if (success) return data;
  const problems = error.issues.slice(0, 3).map(({ path, input, message }) => {
    if (path.length === 0) return message.replace(/^it /, "The input ");
    const name = nameOf(String(path[0]));
    if (input === undefined) return `${name} is missing`;
    return message.startsWith("it ") ? name + message.slice("it".length) : `${name}: ${message}`;
  });
  throw new UsageError(`${problems.join("; ")}.`);
}

/** Runs operations for the CLI, the MCP server or the dashboard. It may live for one call or for days. */
export class Service {
  /** The open stores, by home. */
  readonly #stores = new Map<string, Store>();

  async perform(
    operation: Operation | WithBeforeOpen | Storeless,
    given: Record<string, unknown>,
    caller: Caller,
  ): Promise<unknown> {
    const settings = settingsAt(chosenFolder(caller.cwd, given.project));
    // Throws for an unknown model, before the operation has stored anything.
    findModel(settings.model);
    const access = accessOf(operation, given);
    if (!isAllowed(access, settings.mode)) {
      throw new UserError(
        `${access === operation.access ? "" : "This use of "}${operation.name} is refused in ${settings.mode} mode. ` +
          "The user can change that with `mode` in config.toml, or MOORLINE_MODE.",
      );
    }
    const storeless = "runWithoutStore" in operation && operation.runWithoutStore(settings, given, caller);
    if (storeless) return storeless;
    const input = "beforeOpen" in operation ? await operation.beforeOpen(given, settings, caller) : given;
    const store = this.#open(settings, access);
    try {
      inheritPauses(store, settings);
      const workspace = new Workspace(store, caller.cwd, PROJECT_INPUT.project.parse(input.project), caller.noProject);
      const hasNewCopies = await enterWorkspace(store, workspace);
      const context = { ...caller, store, settings, workspace };
      const mayStore = store.writable && access === "write";
      const result = mayStore
        ? await (await import("./hidden-input.ts")).runWithoutHidden(operation, input, context)
        : await operation.run(input, context);
      // Wake the worker after replying, so that a write never waits for it.
      if (access === "write" || (hasNewCopies && store.writable)) setImmediate(() => void wakeForEmbedding(settings));
      if (store.writable) backUpIfDue(settings);
      if (store.writable) void catchUp(store, settings);
      return result;
    } catch (error) {
      throw explainStoreError(error, store.path);
    }
  }

  [Symbol.dispose](): void {
    for (const store of this.#stores.values()) store.close();
    this.#stores.clear();
  }

  #open({ home }: Settings, access: Access): Store {
    const kept = this.#stores.get(home);
    if (kept && (kept.isDetached() || (access === "write" && !kept.writable))) {
      kept.close();
      this.#stores.delete(home);
    }
    const store = this.#stores.getOrInsertComputed(home, () => openStore(home, access === "write" ? "write" : "read"));
    store.refuseNewerSchema();
    return store;
  }
}
