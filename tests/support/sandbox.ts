import { Database } from "bun:sqlite";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { stopWorker } from "../../src/store/ipc/client.ts";
import { testModels } from "./models.ts";
import { tempFolder, writeFiles } from "./temp.ts";

/** What the tests run. `scripts/test.sh` builds it first. */
export const EXECUTABLE = process.env.MOORLINE_EXECUTABLE ?? join(import.meta.dir, "../../dist/moorline");

const endings: (() => Promise<unknown>)[] = [];

export async function endSandboxes() {
  for (const end of endings.splice(0).reverse()) await end();
}

type Options = { cwd?: string; env?: Record<string, string | undefined>; stdin?: string | Uint8Array };

/** A user of their own: a temporary HOME, a scrubbed environment and a project folder. No model unless asked. */
export async function sandbox({
  model = false,
  env: extra = {} as Record<string, string>,
  executable = EXECUTABLE,
} = {}) {
  if (!existsSync(executable)) throw new Error(`${executable} is missing. Run \`bun run build\` first.`);
  const root = tempFolder();
  const userHome = join(root, "home");
  const cwd = join(root, "project");
  for (const folder of [userHome, cwd]) mkdirSync(folder);
  const env: Record<string, string> = {
    HOME: userHome,
    PATH: "/usr/bin:/bin",
    TZ: "UTC",
    MOORLINE_IDLE_SECONDS: "30",
    ...(model && { MOORLINE_MODELS: await testModels() }),
    ...extra,
  };
  const home = env.MOORLINE_HOME ?? join(userHome, ".moorline");
  endings.push(() => stopWorker(home));

  const spawn = (args: string[], options: Options = {}, wrapper: string[] = []) =>
    Bun.spawn([...wrapper, executable, ...args], {
      cwd: options.cwd ?? cwd,
      env: { ...env, ...options.env },
      stdin: options.stdin === undefined ? "ignore" : new Blob([options.stdin]),
      stderr: "pipe",
    });

  /** `wrapper` is a command that runs the executable, such as `strace`. */
  async function run(args: string[], options: Options = {}, wrapper: string[] = []) {
    const child = spawn(args, options, wrapper);
    const [stdout, stderr, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
    return { stdout, stderr, code };
  }

  async function json(args: string[], options: Options = {}) {
    const { stdout, stderr, code } = await run([...args, "--json"], options);
    if (code !== 0) throw new Error(`moorline ${args[0]} exited ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** The texts of a search's hits, best first. */
  const found = async (query: string, flags: string[] = [], options: Options = {}): Promise<string[]> =>
    (await json(["search", query, ...flags], options)).hits.map((hit) => hit.text);

  const importLines = (lines: object[], flags: string[] = [], options: Options = {}) =>
    json(["import", "-", ...flags], { ...options, stdin: lines.map((line) => JSON.stringify(line)).join("\n") });

  async function mcp(args: string[] = [], options: Options = {}) {
    const transport = new StdioClientTransport({
      command: executable,
      args: ["serve", ...args],
      cwd: options.cwd ?? cwd,
      env: { ...env, ...options.env },
    });
    const client = new Client({ name: "test-client", version: "1" });
    await client.connect(transport);
    endings.push(() => client.close());
    async function call(name: string, input: object = {}) {
      const { content, isError } = await client.callTool({ name, arguments: { ...input } });
      return { text: content[0].text as string, isError: isError === true };
    }
    return { client, call, pid: transport.pid as number };
  }

  function git(args: string[], folder = cwd) {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "init.defaultBranch=main"];
    const result = Bun.spawnSync(["git", ...identity, ...args], { cwd: folder, env });
    if (!result.success) throw new Error(`git ${args.join(" ")}: ${result.stderr}`);
    return result.stdout.toString().trim();
  }

  /** Makes `folder` a repository if it is not one, and commits the files. */
  function commit(files: Record<string, string>, folder = cwd) {
    writeFiles(folder, files);
    if (!existsSync(join(folder, ".git"))) git(["init", "-q"], folder);
    git(["add", "-A"], folder);
    git(["commit", "-q", "--allow-empty", "-m", `Change ${Object.keys(files).join(", ")}`], folder);
    return folder;
  }

  function sql(query: string) {
    using db = new Database(join(home, "memory.sqlite3"));
    db.run("PRAGMA busy_timeout = 30000");
    return db.query(query).values();
  }

  /** The files under the home whose bytes hold `text`. */
  async function filesHolding(text: string) {
    const names = await Array.fromAsync(new Bun.Glob("**/*").scan({ cwd: home, dot: true }));
    const held = await Promise.all(
      names.map(async (name) => Buffer.from(await Bun.file(join(home, name)).bytes()).includes(text)),
    );
    return names.filter((_, index) => held[index]);
  }

  return { root, userHome, home, cwd, env, spawn, run, json, found, importLines, mcp, git, commit, sql, filesHolding };
}

export type Sandbox = Awaited<ReturnType<typeof sandbox>>;

/** Polls for something that another process brings about. */
export async function eventually<Value>(check: () => Value | Promise<Value>) {
  for (let tries = 0; tries < 600; tries++) {
    const value = await check();
    if (value) return value;
    await Bun.sleep(100);
  }
  throw new Error(`This never came true: ${check}`);
}

export function isRunning(pid: number) {
  const state = Bun.spawnSync(["ps", "-o", "stat=", "-p", String(pid)])
    .stdout.toString()
    .trim();
  return state !== "" && !state.startsWith("Z");
}
