import { readdirSync, readFileSync } from "node:fs";

export interface Launch {
  command: string[];
  cwd: string;
  env: Record<string, string>;
}

export interface Connection extends AsyncDisposable {
  pid: number;
  request(method: string, params: object): Promise<Record<string, unknown>>;
  /** The text of a tool's answer. */
  call(name: string, input: object): Promise<string>;
}

/** Returns once the server has answered `initialize`. Far thinner than an SDK client, so that timings are the server's. */
export async function connect({ command, cwd, env }: Launch): Promise<Connection> {
  const child = Bun.spawn(command, { cwd, env, stdin: "pipe", stderr: "ignore" });
  const chunks = child.stdout.pipeThrough(new TextDecoderStream()).getReader();
  let id = 0;
  let unread = "";
  const send = (message: object): unknown => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

  async function request(method: string, params: object): Promise<Record<string, unknown>> {
    send({ id: ++id, method, params });
    await child.stdin.flush();
    for (;;) {
      const { value, done } = await chunks.read();
      if (done) throw new Error(`${command.join(" ")} ended during ${method}.`);
      const lines = (unread + value).split("\n");
      unread = lines.pop() ?? "";
      const reply = lines.map((line) => JSON.parse(line)).find((message) => message.id === id && !message.method);
      if (reply?.error) throw new Error(`${method}: ${reply.error.message}`);
      if (reply) return reply.result;
    }
  }

  await request("initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "bench", version: "1" },
  });
  send({ method: "notifications/initialized" });
  return {
    pid: child.pid,
    request,
    async call(name, input) {
      const { content, isError } = await request("tools/call", { name, arguments: input });
      const text = (content as { text: string }[]).map((part) => part.text).join("\n");
      if (isError) throw new Error(`${name}: ${text}`);
      return text;
    },
    async [Symbol.asyncDispose]() {
      child.kill();
      await child.exited;
    },
  };
}

/** A process and all that it started. Linux only. */
export function withDescendants(pid: number): number[] {
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? [],
  );
  return [pid, ...children.flatMap((child) => withDescendants(Number(child)))];
}

/** `Rss` counts the pages of a shared executable in full for each process; `Pss` divides them among the sharers. */
export function megabytes(pids: number[], measure: "Rss" | "Pss" | "Anonymous"): number {
  const kilobytes = [...new Set(pids)].map((pid) =>
    Number(new RegExp(`^${measure}: +(\\d+)`, "m").exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))?.[1]),
  );
  return Math.sumPrecise(kilobytes) / 1024;
}
