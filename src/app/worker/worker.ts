import { inZone } from "../../base/caller-zone.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { VERSION } from "../../base/self.ts";
import type { Settings } from "../../base/settings.ts";
import { type Embedder, loadEmbedder, type Pause } from "../../models/embed/embedder.ts";
import { findModel, findReranker } from "../../models/embed/models.ts";
import { hasModel, isModelChanging } from "../../models/embed/queue.ts";
import { loadReranker, type Reranker } from "../../models/embed/reranker.ts";
import type { ModelCalls, NearestReply, NearestRequest, RerankRequest } from "../../models/embed/worker-calls.ts";
import { runNextJob } from "../../operations/run-jobs.ts";
import { isDiskFull } from "../../store/db/errors.ts";
import { nextJobs, PRIORITY } from "../../store/db/jobs.ts";
import type { Store } from "../../store/db/store.ts";
import { type Scope, shelvesIn } from "../../store/indexes/shelves.ts";
import type { WorkerStatus } from "../../store/ipc/protocol.ts";
import { GLOBAL } from "../../store/projects/projects.ts";
import { EmbedJobs } from "./embed-jobs.ts";
import { Scheduler } from "./scheduler.ts";
import { SemanticIndex } from "./semantic-index.ts";

const JOBS_PER_BATCH = 256;
/** How many notes that wait are embedded before the first answer. */
const JOBS_AT_START = 16;
/** A model that failed to load is tried again after this long, in case `setup` has mended it. */
const RELOAD_AFTER_MS = 3000;
/** How long jobs pause after one met a full disk. Each try may parse a batch that it then cannot store. */
const FULL_DISK_PAUSE_MS = 2000;

/** Answers queries and drains the queue. Embedding and the other jobs take turns, so that neither starves the other. */
export class Worker implements ModelCalls {
  readonly scheduler = new Scheduler();
  readonly #running = new Set<string>();
  readonly #warmProjects = new Set<number>();
  #loading: Promise<EmbedJobs> | undefined;
  #embedder: Embedder | undefined;
  #reranker: Promise<Reranker> | undefined;
  #problem: string | null = null;

  constructor(
    private readonly store: Store,
    private readonly settings: Settings,
  ) {}

  status(): WorkerStatus {
    const { runtime = null, fallbackReason: fallback = null } = this.#embedder ?? {};
    return { pid: process.pid, version: VERSION, runtime, fallback, problem: this.#problem };
  }

  readonly nearest = async (request: NearestRequest): Promise<NearestReply> =>
    this.scheduler.prioritise((await this.#loaded()).index.nearest(request));

  /** The reranker is loaded on first use, so that only those who ask for it pay its memory. */
  readonly rerank = async ({ query, passages, tokens }: RerankRequest): Promise<number[]> => {
    const model = findReranker(this.settings.reranker);
    if (!model) throw new UserError("the running worker has no reranker");
    this.#reranker ??= loadReranker(model, this.settings.models, this.settings).catch((error: unknown) => {
      this.#reranker = undefined;
      throw error;
    });
    return this.scheduler.prioritise((await this.#reranker)(query, passages, tokens));
  };

  /** Loads the model and a project's vectors, so that the first prompt there is searched by meaning. */
  warm(project: number): void {
    if (this.#warmProjects.has(project) || !hasModel(this.settings)) return;
    this.#warmProjects.add(project);
    const scope: Scope = { projects: [GLOBAL, project], groups: ["notes", "sessions"] };
    const selection = { shelves: shelvesIn(this.store, scope).map(({ seq }) => seq), filter: {} };
    // A model that does not load is reported by `status`.
    this.nearest({ text: "ready", selection, limit: 1 }).catch(() => this.#warmProjects.delete(project));
  }

  isBusy(): boolean {
    return this.#running.size > 0;
  }

  /** Starts on the queued jobs. Calling it while they are running does no harm. */
  runJobs(): void {
    const { store, settings, scheduler } = this;
    this.#keepRunning("authored", () => this.#embedNext(PRIORITY.authored, scheduler.yieldToQueries));
    this.#keepRunning("background", async () => {
      const didJob = await runNextJob({ store, settings, giveWay: scheduler.giveWay });
      return didJob || this.#embedNext(PRIORITY.bulk, scheduler.giveWay);
    });
  }

  async #keepRunning(lane: string, step: () => Promise<boolean>): Promise<void> {
    if (this.#running.has(lane)) return;
    this.#running.add(lane);
    try {
      while (await step()) {
        this.#problem = null;
        await this.scheduler.yieldToQueries();
      }
    } catch (error) {
      // The jobs stay queued for the next tick. A lasting fault is logged once.
      if (messageOf(error) !== this.#problem) console.error(new Date(), error);
      this.#problem = messageOf(error);
      if (isDiskFull(error)) await Bun.sleep(FULL_DISK_PAUSE_MS);
    } finally {
      this.#running.delete(lane);
    }
  }

  async #embedNext(priority: typeof PRIORITY.authored | typeof PRIORITY.bulk, pause: Pause): Promise<boolean> {
    const jobs = nextJobs(this.store, priority, JOBS_PER_BATCH);
    // A changed model is loaded even with no jobs, since loading it queues the re-embedding.
    if ((jobs.length === 0 && !isModelChanging(this.store, this.settings)) || !hasModel(this.settings)) return false;
    await (await this.#loaded()).runBatch(jobs, pause);
    return jobs.length > 0;
  }

  #loaded(): Promise<EmbedJobs> {
    this.#loading ??= this.#load().catch((error: unknown) => {
      this.#problem = messageOf(error);
      setTimeout(() => {
        this.#loading = undefined;
      }, RELOAD_AFTER_MS);
      throw new UserError(this.#problem, { cause: error });
    });
    return this.#loading;
  }

  async #load(): Promise<EmbedJobs> {
    const { models, runtime, threads, home } = this.settings;
    const model = findModel(this.settings.model);
    const embedder = model.route
      ? await (await import("../../models/llm/embedder.ts")).providerEmbedder(model, {
          store: this.store,
          settings: this.settings,
        })
      : await loadEmbedder({ model, folder: models, runtime, threads, home });
    const jobs = new EmbedJobs(this.store, new SemanticIndex(this.store, embedder));
    // The query that started this worker should find the notes saved just before it.
    await jobs.runBatch(nextJobs(this.store, PRIORITY.authored, JOBS_AT_START), async () => {});
    this.#embedder = embedder;
    this.#problem = null;
    // Jobs must not inherit the time zone of a prompt that caused the load.
    setImmediate(() => inZone(undefined, () => this.runJobs()));
    return jobs;
  }
}
