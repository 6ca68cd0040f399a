import { existsSync } from "node:fs";
import { codeOf, messageOf, UsageError, UserError } from "../../base/errors.ts";
import type { Caller } from "../../operations/operation.ts";
import { PROJECT_INPUT, parseInput, Service } from "../../operations/service.ts";
import { openStore, type Store, storePath } from "../../store/db/store.ts";
import { EditConflict } from "../../store/entries/rebase.ts";
import { DASHBOARD_OPERATIONS } from "./operations.ts";
import { runStates, stopAllRuns, withRunState } from "./runs.ts";
import { withUndo } from "./undo.ts";
import { type Answer, CONFLICT_STATUS, type PollResult, type Refusal } from "./wire.ts";

export function refusal(status: number, error: string): Response {
  return Response.json({ error } satisfies Refusal, { status });
}

/** Runs operations for the page, and reports changes to the store so that the page can refresh. */
export class Api {
  readonly #service = new Service();
  /**
   * A separate connection for detecting changes, since SQLite's `data_version` counts only other connections' writes.
   */
  #watcher: { store: Store; since: number } | undefined;
  /** The sidebar and the panel both ask for the review. Taken in turn, the second finds the verdicts of the first. */
  #lastReview: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly home: string,
    private readonly cwd: string,
  ) {}

  /** Checks the notes against the code while the browser starts. Every page asks for that first. */
  prepare(): void {
    void this.call("review", Response.json({ limit: 0 }));
  }

  async call(name: string, request: Pick<Request, "json">): Promise<Response> {
    if (!Object.hasOwn(DASHBOARD_OPERATIONS, name))
      return refusal(404, `The dashboard offers no operation called ${name}.`);
    const offered = name as keyof typeof DASHBOARD_OPERATIONS;
    const { operation, ticket } = withUndo(offered, withRunState(offered, DASHBOARD_OPERATIONS[offered]));
    const caller: Caller = {
      cwd: this.cwd,
      author: "dashboard",
      confirm: async () => false,
      progress: () => {},
    };
    try {
      const given = await request.json().catch(() => {
        throw new UsageError("The request's body is not JSON.");
      });
      const input = parseInput(operation.input.extend(PROJECT_INPUT).strict(), given);
      const perform = (): Promise<unknown> => this.#service.perform(operation, input, caller);
      const performed = offered === "review" ? this.#lastReview.then(perform, perform) : perform();
      if (offered === "review") this.#lastReview = performed;
      const result = await performed;
      return Response.json({ result, notices: operation.notices?.(result) ?? [], ticket } satisfies Answer);
    } catch (error) {
      if (error instanceof EditConflict) return refusal(CONFLICT_STATUS, error.message);
      if (error instanceof UserError) return refusal(error instanceof UsageError ? 400 : 422, error.message);
      if (codeOf(error) === "") console.error(error);
      return refusal(500, messageOf(error));
    }
  }

  pulse(): Response {
    const pulse: PollResult = { version: this.#version(), runs: runStates() };
    return Response.json(pulse);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    stopAllRuns();
    await this.#lastReview.catch(() => {});
    this.#service[Symbol.dispose]();
    this.#stopWatching();
  }

  #version(): string {
    if (this.#watcher?.store.isDetached()) this.#stopWatching();
    if (!existsSync(storePath(this.home))) return "";
    this.#watcher ??= { store: openStore(this.home, "read"), since: Date.now() };
    return `${this.#watcher.since} ${this.#watcher.store.value("PRAGMA data_version")}`;
  }

  #stopWatching(): void {
    this.#watcher?.store.close();
    this.#watcher = undefined;
  }
}
