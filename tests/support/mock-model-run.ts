// Runs inside the network namespace: serves the mock model for as long as one client command lasts.
// Takes {command, turns} as JSON on stdin, and prints {status, stdout, stderr, requests}.
import { startMockModel } from "./mock-model.ts";

const CLIENT_TIMEOUT_MS = 90_000;

const { command, turns } = await Bun.stdin.json();
const { server, requests } = startMockModel(turns, () => client.kill("SIGKILL"));
const client = Bun.spawn(command, { stdio: ["ignore", "pipe", "pipe"], timeout: CLIENT_TIMEOUT_MS });
const [status, stdout, stderr] = await Promise.all([client.exited, client.stdout.text(), client.stderr.text()]);
await server.stop(true);
await Bun.write(Bun.stdout, JSON.stringify({ status, stdout, stderr, requests }));
