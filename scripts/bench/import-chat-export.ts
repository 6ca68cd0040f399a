// Imports a made-up ChatGPT export at a sixteenth, a quarter and all of a size, and reports CPU time and peak memory.
// Usage: bun scripts/bench/import-chat-export.ts [--mb 1024] [--zip]
import { createWriteStream, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Writable } from "node:stream";
import { parseArgs } from "node:util";
import { ZipWriter } from "@zip.js/zip.js";
import { EXECUTABLE } from "../../tests/support/sandbox.ts";

const MB = 2 ** 20;
const EXCHANGES = 10;
const { values } = parseArgs({ options: { mb: { type: "string", default: "1024" }, zip: { type: "boolean" } } });

let seed = 1;
const random = (): number => {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
};
const VOCABULARY = Array.from({ length: 50_000 }, (_, rank) =>
  Array.from({ length: 2 + Math.log10(rank + 1) * 1.5 }, () => "etaoinshrdlucmfwypvb"[Math.floor(random() * 20)]).join(
    "",
  ),
);

/** Word frequencies fall off with rank, as in real prose. */
function prose(words: number): string {
  return Array.from({ length: words }, () => VOCABULARY[Math.floor(VOCABULARY.length ** random()) - 1]).join(" ");
}

/** Each exchange has a question, a tool's output that is left out, and an answer. */
function conversation(number: number): object {
  const mapping: Record<string, object> = {};
  const create_time = 1.7e9 + number * 600;
  let parent: string | null = null;
  for (let exchange = 0; exchange < EXCHANGES; exchange++) {
    for (const [role, words] of Object.entries({ user: 60, tool: 300, assistant: 350 })) {
      const id = `${number}-${exchange}-${role}`;
      const content = { content_type: "text", parts: [prose(Math.ceil(2 * words * random()))] };
      const message = { id, author: { role }, create_time, content, recipient: "all", metadata: {} };
      mapping[id] = { id, parent, message };
      parent = id;
    }
  }
  return { id: `conversation-${number}`, title: prose(4), create_time, current_node: parent, mapping };
}

async function* exportOf(bytes: number): AsyncGenerator<Uint8Array> {
  for (let number = 0, written = 0; written < bytes; number++) {
    const item = Buffer.from((number === 0 ? "[" : ",") + JSON.stringify(conversation(number)));
    written += item.length;
    yield item;
  }
  yield Buffer.from("]");
}

async function writeExport(path: string, bytes: number): Promise<void> {
  const json = new Response(exportOf(bytes)).body as ReadableStream;
  const file = Writable.toWeb(createWriteStream(path));
  if (!values.zip) return json.pipeTo(file);
  const zip = new ZipWriter(file, { useWebWorkers: false, level: 1 });
  await zip.add("conversations.json", json);
  await zip.close();
}

async function measure(mb: number): Promise<object> {
  const home = mkdtempSync(join(tmpdir(), "moorline-bench-"));
  try {
    await writeExport(join(home, "export"), mb * MB);
    // There is no model in this home, so nothing is embedded meanwhile.
    const env = { HOME: home, PATH: "/usr/bin:/bin", MOORLINE_IDLE_SECONDS: "0" };
    const child = Bun.spawn([EXECUTABLE, "import", "export", "--json"], { cwd: home, env, stderr: "ignore" });
    const { imported } = await child.stdout.json();
    if ((await child.exited) !== 0) throw new Error(`The import of ${mb} MB failed.`);
    const { cpuTime, maxRSS } = child.resourceUsage() as Bun.ResourceUsage;
    const seconds = Number(cpuTime.total) / 1e6;
    return {
      "export, MB": mb,
      turns: imported,
      "CPU, s": seconds.toFixed(1),
      "CPU, ms per MB": Math.round((1000 * seconds) / mb),
      "peak memory, MB": Math.round(maxRSS / MB),
    };
  } finally {
    rmSync(home, { recursive: true });
  }
}

const rows: object[] = [];
for (const share of [1 / 16, 1 / 4, 1]) rows.push(await measure(Number(values.mb) * share));
console.table(rows);
