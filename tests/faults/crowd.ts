// Many clients of every kind on one store at once.
import { deepStrictEqual, ok } from "node:assert";
import { cpSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { storePath } from "../../src/store/db/store.ts";
import { agent, PATIENT } from "../hooks/agent.ts";
import { EXECUTABLE, eventually, type Sandbox, sandbox } from "../support/sandbox.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";
import { type Chance, chance, times } from "./chance.ts";
import { assertSound } from "./soundness.ts";

/** The most that a client rests between two steps. An agent is far slower. */
const REST_MS = 2000;
/** Far above what is measured. They catch growth without end, whatever the machine. */
const BOUNDS = { logMegabytes: 128, megabytesPerClient: 100, megabytesShared: 600, spareProcesses: 8 };

interface Seat {
  box: Sandbox;
  random: Chance;
  /** Runs a write of `count` new texts, which count as acknowledged once it has returned. */
  save(write: (texts: string[]) => Promise<unknown>, count?: number): Promise<void>;
}

/** Each kind of client gives its step. */
const KINDS: Record<string, (seat: Seat) => Promise<() => Promise<unknown>>> = {
  async server({ box, random, save }) {
    const server = await box.mcp();
    const call = async (name: string, input: object) => {
      const { text, isError } = await server.call(name, input);
      ok(!isError, `${name}: ${text}`);
    };
    return async () => {
      await save(([text]) => call("remember", { text }));
      await call("search", { query: random.words(3) });
      await call(
        ...random.pick([
          ["context", { task: random.words(4) }],
          ["status", {}],
        ] as const),
      );
    };
  },
  async hooks({ box, random, save }) {
    const client = agent(box, random.pick(["claude", "codex"]));
    await client.start();
    return () =>
      save(async ([prompt, reply]) => {
        await client.prompt(prompt);
        client.now().assistant(reply);
        await client.fire("Stop");
      }, 2);
  },
  async terminal({ box, random, save }) {
    return async () => {
      await save(([text]) => box.json(["remember", text]));
      await box.json(random.pick([["search", random.words(2)], ["list"], ["report"]]));
    };
  },
  async bulk({ box, random, save }) {
    const remote = join(box.root, "memory.git");
    box.git(["init", "-q", "--bare", remote]);
    const steps = [
      () => save((texts) => box.importLines(texts.map((text) => ({ text }))), 40),
      () => {
        writeFiles(box.cwd, { [`part${random.below(50)}.ts`]: `export const words = "${random.words(40)}";` });
        return box.json(["index"]);
      },
      async () => deepStrictEqual((await box.run(["export", "--all"])).code, 0),
      () => box.json(["sync", remote]),
      () => box.json(["backup", join(box.root, "copies/")]),
    ];
    let turn = random.below(steps.length);
    return () => steps[turn++ % steps.length]();
  },
};

/** Half are MCP servers. There is one bulk client, and the rest are agents' hooks and people at a terminal. */
const kindOf = (n: number) => (n === 1 ? "bulk" : n % 2 === 0 ? "server" : n % 4 === 1 ? "terminal" : "hooks");

/** No call may fail. Gives the peaks of each tenth of the run. Linux only. */
export async function runCrowd(clients: number, seconds: number, seed: number, onTenth = (_peak: Sample) => {}) {
  // A copy of its own, by whose path every process of this crowd is found, strays included.
  const executable = join(tempFolder(), "moorline");
  cpSync(EXECUTABLE, executable);
  const box = await sandbox({ model: true, executable, env: PATIENT });
  box.commit({ "README.md": "# Shop" });
  await box.json(["remember", "The first note", "--wait"]);

  const acknowledged: string[] = [];
  let written = 0;
  let steps = 0;
  let isOver = false;
  async function attend(n: number) {
    const random = chance(`${seed} ${n}`);
    const save: Seat["save"] = async (write, count = 1) => {
      const texts = times(count, () => `text${written++} ${random.words(5 + random.below(30))}`);
      await write(texts);
      acknowledged.push(...texts);
    };
    const step = await KINDS[kindOf(n)]({ box, random, save });
    do {
      await step();
      steps++;
      await Bun.sleep(random.next() * Math.min(REST_MS, seconds * 50));
    } while (!isOver);
  }

  const peaks: Sample[] = [];
  async function watch() {
    while (peaks.length < 10 && !isOver) {
      const samples: Sample[] = [];
      const until = performance.now() + seconds * 100;
      do {
        await Bun.sleep(Math.min(1000, seconds * 100));
        samples.push(await sample(box, executable));
      } while (performance.now() < until);
      peaks.push(peakOf(samples));
      onTenth(peakOf(samples));
    }
  }
  const end = () => {
    isOver = true;
  };
  const outcomes = await Promise.allSettled(
    [watch, ...times(clients, (n) => () => attend(n))].map((each) => each().finally(end)),
  );
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;

  await box.json(["status", "--wait"]);
  assertSound(box, acknowledged);
  const peak = peakOf(peaks);
  const report = JSON.stringify(peak);
  ok(peak.logMegabytes < BOUNDS.logMegabytes, report);
  ok(peak.megabytes < BOUNDS.megabytesShared + clients * BOUNDS.megabytesPerClient, report);
  // While no worker is there, each client may start one. All but one of those leave at once.
  ok(peak.processes <= 2 * clients + BOUNDS.spareProcesses, report);
  const servers = times(clients, kindOf).filter((kind) => kind === "server").length;
  await eventually(async () => (await sample(box, executable)).processes <= servers + 1);
  return { steps, acknowledged: acknowledged.length, peak };
}

type Sample = { processes: number; megabytes: number; logMegabytes: number };

function peakOf(samples: Sample[]): Sample {
  const most = (key: keyof Sample) => Math.round(Math.max(...samples.map((each) => each[key])));
  return { processes: most("processes"), megabytes: most("megabytes"), logMegabytes: most("logMegabytes") };
}

async function sample(box: Sandbox, executable: string): Promise<Sample> {
  const listed = await Bun.spawn(["ps", "-eww", "-o", "pid=,args="]).stdout.text();
  const pids = listed.split("\n").flatMap((line) => (line.includes(executable) ? Number.parseInt(line, 10) : []));
  const log = statSync(`${storePath(box.home)}-wal`, { throwIfNoEntry: false })?.size ?? 0;
  return { processes: pids.length, megabytes: Math.sumPrecise(pids.map(megabytesOf)), logMegabytes: log / 2 ** 20 };
}

/** Pages that processes share are divided among them. */
function megabytesOf(pid: number) {
  try {
    return Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))?.[1] ?? 0) / 1024;
  } catch {
    return 0; // It has just ended.
  }
}
