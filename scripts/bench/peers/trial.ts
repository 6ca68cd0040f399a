import { $ } from "bun";
import { workerStatus } from "../../../src/store/ipc/client.ts";
import type { Sandbox } from "../../../tests/support/sandbox.ts";
import type { Question, Turn } from "../eval-sets.ts";
import { type Connection, connect, megabytes, withDescendants } from "../mcp-client.ts";
import { scoresOf } from "../relevance.ts";
import { benchHome } from "../stores.ts";
import { percentile } from "../timing.ts";
import type { Contender } from "./contenders.ts";

const TOP = 10;
const CLIENTS = 8;
const REMOVALS = 40;
/** How long servers that embed in the background are given to finish. */
const SETTLE_MS = 10_000;
/** The text and the query share no word, so only a search by meaning finds it. */
const PROBE = { text: "The automobile would not start this morning", query: "vehicle breakdown" };

const mean = (values: number[] = []): number => Math.sumPrecise(values) / values.length;

/** One server's measurements, gathered over several conversations. */
export class Trial {
  readonly #samples = new Map<string, number[]>();

  constructor(private readonly contender: Contender) {}

  async run(turns: Turn[], questions: Question[]): Promise<void> {
    await using box = await benchHome({ ORT_DISABLE_TELEMETRY: "1" });
    const env = { ...box.env, ...this.contender.prepare(box.userHome) };
    const start = (): Promise<Connection> =>
      connect({ command: ["unshare", "-rn", ...this.contender.command], cwd: box.cwd, env });
    await using clients = new AsyncDisposableStack();
    const servers = [clients.use(await start())];
    const [server] = servers as [Connection];
    this.#add("toolTokens", JSON.stringify(await server.request("tools/list", {})).length / 4);

    const handles = await this.#saveAndAsk(server, turns, questions);
    this.#add("memory1", await memoryOf(servers, box));
    while (servers.length < CLIENTS) {
      const another = clients.use(await this.#timed("start", start));
      await this.#timed("firstSearch", () => this.contender.search(another, PROBE.query, TOP));
      servers.push(another);
    }
    this.#add("memory8", await memoryOf(servers, box));

    const { remove } = this.contender;
    for (const handle of [...new Set(handles)].slice(0, REMOVALS)) {
      if (remove) await this.#timed("remove", () => remove(server, handle));
    }
    await clients.disposeAsync();
    await box.run(["worker", "--stop"]);
    // Left out: the runtime library that Moorline unpacks, as the peers' packages and everyone's models are.
    this.#add("disk", Number.parseInt(await $`du -sk --exclude=runtime ${box.userHome}`.text(), 10) / 1024);
  }

  figures(): object {
    const spread = (name: string): object | undefined => {
      const samples = this.#samples.get(name);
      return samples && { p50: percentile(samples, 0.5), p95: percentile(samples, 0.95) };
    };
    const timings = ["start", "firstSearch", "save", "search", "remove"].map((name) => [name, spread(name)]);
    const means = ["byMeaning", "recall", "ndcg", "memory1", "memory8", "disk", "toolTokens"];
    return Object.fromEntries([...timings, ...means.map((name) => [name, mean(this.#samples.get(name))])]);
  }

  async #saveAndAsk(server: Connection, turns: Turn[], questions: Question[]): Promise<string[]> {
    const { save, search } = this.contender;
    const probe = await save(server, PROBE.text, 0);
    const handles = new Map<string, string>();
    for (const [index, { id, speaker, text }] of turns.entries()) {
      handles.set(id, await this.#timed("save", () => save(server, `${speaker}: ${text}`, index + 1)));
    }
    await Bun.sleep(SETTLE_MS);
    this.#add("byMeaning", Number((await search(server, PROBE.query, TOP)).includes(probe)));
    for (const { query, relevant } of questions) {
      const ranked = await this.#timed("search", () => search(server, query, TOP));
      const { recall, ndcg } = scoresOf(
        [...new Set(ranked)],
        new Map(relevant.map((id) => [handles.get(id) ?? id, 1])),
      );
      this.#add("recall", recall);
      this.#add("ndcg", ndcg);
    }
    return [...handles.values()];
  }

  async #timed<Result>(name: string, action: () => Promise<Result>): Promise<Result> {
    const start = performance.now();
    const result = await action();
    this.#add(name, performance.now() - start);
    return result;
  }

  #add(name: string, sample: number): void {
    this.#samples.getOrInsert(name, []).push(sample);
  }
}

/** Proportional set size, with Moorline's worker whichever process is its parent. */
async function memoryOf(servers: Connection[], { home }: Sandbox): Promise<number> {
  const worker = await workerStatus(home);
  return megabytes(
    [...servers, ...(worker ? [worker] : [])].flatMap(({ pid }) => withDescendants(pid)),
    "Pss",
  );
}
