import { join } from "node:path";
import { MOCK_URL, type Turn } from "./mock-model.ts";
import { installClients, OFFLINE, whyNoRealClients } from "./real-clients-install.ts";

const obstacle = whyNoRealClients();
if (obstacle) console.warn(`Skipping the tests with real clients, which need a network namespace: ${obstacle}`);

/** For `test.skipIf` and `describe.skipIf`. */
export const noRealClients = obstacle !== undefined;
export const REAL_CLIENT_TIMEOUT_MS = 180_000;

const VARIABLES = {
  ANTHROPIC_BASE_URL: MOCK_URL,
  ANTHROPIC_API_KEY: "unused",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_AUTOUPDATER: "1",
  MOCK_API_KEY: "unused",
};
// Given as flags, so that config.toml holds only what setup and the test put there.
export const CODEX_FLAGS = [
  'model_provider="mock"',
  `model_providers.mock={name="mock",base_url="${MOCK_URL}/v1",env_key="MOCK_API_KEY",wire_api="responses"}`,
  "check_for_update_on_startup=false",
  "analytics.enabled=false",
].flatMap((setting) => ["-c", setting]);

let executables: ReturnType<typeof installClients> | undefined;

/** Where a client runs. `env` is its whole environment, and must name a temporary HOME. */
export interface Place {
  env: Record<string, string | undefined>;
  cwd: string;
}

export interface ClientRun {
  stdout: string;
  /** The raw body of each request that reached the model. */
  requests: string[];
}

/** One `claude -p` conversation, in which the model plays `turns`. */
export function askClaude(place: Place, prompt: string, turns: Turn[] = [], flags: string[] = []) {
  return runClient("claude", place, ["-p", prompt, ...flags], turns);
}

/** One `codex exec` conversation. Hooks run only when trusted, or with `--dangerously-bypass-hook-trust`. */
export function askCodex(place: Place, prompt: string, turns: Turn[] = [], flags: string[] = []) {
  return runClient("codex", place, ["exec", "--skip-git-repo-check", ...CODEX_FLAGS, ...flags, prompt], turns);
}

export function claudeCalls(tool: string, input: object): Turn {
  return { tool: `mcp__moorline__${tool}`, input };
}

/** Codex's models reach MCP tools by writing a script. */
export function codexCalls(tool: string, input: object): Turn {
  return { tool: "exec", input: `text(await tools.mcp__moorline__${tool}(${JSON.stringify(input)}))` };
}

/** Any command of a pinned client, cut off from the network. Throws unless it exits 0. */
export function runClient(client: "claude" | "codex", place: Place, args: string[], turns: Turn[] = []) {
  return runBesideMock([executableOf(client), ...args], place, turns);
}

/** Any command, cut off from all but the mock model. Throws unless it exits 0. */
export async function runBesideMock(command: string[], place: Place, turns: Turn[] = []) {
  const child = Bun.spawn([...OFFLINE, process.execPath, join(import.meta.dir, "mock-model-run.ts")], {
    ...spawnOptions(place),
    stdin: new Blob([JSON.stringify({ command, turns })]),
  });
  const { status, stdout, stderr, requests } = await child.stdout.json();
  if (status !== 0) throw new Error(`${command.join(" ")} exited with ${status}:\n${stdout}\n${stderr}`);
  return { stdout, requests } as ClientRun;
}

/** The hooks that Codex finds, each with its `key`, `currentHash` and `trustStatus`. */
export async function listCodexHooks(place: Place) {
  const server = Bun.spawn([...OFFLINE, executableOf("codex"), "app-server"], {
    ...spawnOptions(place),
    stdin: "pipe",
    stderr: "ignore",
  });
  const send = (message: object) => server.stdin.write(`${JSON.stringify(message)}\n`);
  try {
    send({ id: 1, method: "initialize", params: { clientInfo: { name: "moorline-tests", version: "1" } } });
    let pending = "";
    for await (const chunk of server.stdout.pipeThrough(new TextDecoderStream())) {
      const lines = (pending + chunk).split("\n");
      pending = lines.pop() ?? "";
      for (const { id, result } of lines.map((line) => JSON.parse(line))) {
        if (id === 2) return result.data[0].hooks;
        if (id !== 1) continue;
        send({ method: "initialized" });
        send({ id: 2, method: "hooks/list", params: { cwds: [place.cwd] } });
      }
    }
    throw new Error("codex app-server ended without listing its hooks");
  } finally {
    server.kill();
    await server.exited;
  }
}

export function executableOf(client: "claude" | "codex") {
  executables ??= installClients();
  return executables[client];
}

function spawnOptions({ env, cwd }: Place) {
  if (!env.HOME) throw new Error("A real client needs a temporary HOME.");
  return { cwd, env: { ...env, ...VARIABLES } };
}
