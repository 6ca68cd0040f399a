// Each stated limit from both sides.
import { describe, expect, test } from "bun:test";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";
import { CAPS, KB, MB, underCaps } from "./caps.ts";
import { chance, times } from "./chance.ts";

const WORDS = `${chance("limits").words(2000)}\n`;

const prose = (size: number) => `${"".padEnd(size - 1, WORDS)}.`;
const label = (size: number) => "x".repeat(size);
/** JSON of an exact size, most of which is padding that nothing reads. */
const padded = (value: object, size: number) =>
  `{${JSON.stringify(value)
    .slice(1)
    .padStart(size - 1)}`;

type Attempt = (size: number, box: Sandbox) => Promise<Invocation> | Invocation;
type Invocation = { args: string[]; stdin?: string; files?: Record<string, string> };

const flag =
  (name: string): Attempt =>
  (size) => ({ args: ["remember", `with ${name}`, name, label(size)] });
const importOf =
  (name: string, content: (size: number) => string, ...flags: string[]): Attempt =>
  (size) => ({
    args: ["import", name, ...flags],
    files: { [name]: content(size) },
  });
const twoNotes = (box: Sandbox) => Promise.all(["a", "b"].map(async (text) => (await box.json(["remember", text])).id));
const chat = { uuid: "c", name: "Chat", chat_messages: [{ uuid: "m", sender: "human", text: "Hello" }] };

const LIMITS: [name: string, limit: number, refusal: string, Attempt][] = [
  ["an entry", 256 * KB, "256 KB", (size) => ({ args: ["remember", "-"], stdin: prose(size) })],
  ["tags", 64, "64 tags", (size) => ({ args: ["remember", "a", ...times(size, (n) => `--tag=t${n}`)] })],
  ["a tag", 256, "256", flag("--tag")],
  ["a topic", 256, "256", flag("--topic")],
  ["a key", 256, "256", flag("--key")],
  ["a source", 4096, "4096", flag("--source")],
  ["a command", 1000, "1000", flag("--verify")],
  ["a speaker", 256, "256", importOf("a.jsonl", (size) => JSON.stringify({ text: "a", speaker: label(size) }))],
  ["a project's name", 256, "256", importOf("a.jsonl", (size) => JSON.stringify({ text: "a", project: label(size) }))],
  ["a fact's subject", 256, "256", (size) => ({ args: ["fact", "add", label(size), "is", "b"] })],
  ["a fact's object", 1000, "1000", (size) => ({ args: ["fact", "add", "a", "is", label(size)] })],
  [
    "a link's reason",
    1000,
    "1000",
    async (size, box) => ({ args: ["link", ...(await twoNotes(box)), "--reason", label(size)] }),
  ],
  ["hits", 200, "200", (size) => ({ args: ["search", "a", "--limit", String(size)] })],
  ["a query on stdin", 4 * MB, "4 MB", (size) => ({ args: ["search", "-"], stdin: prose(size) })],
  [
    "an MCP message",
    4 * MB,
    "4 MB",
    (size) => ({ args: ["serve"], stdin: `${padded({ jsonrpc: "2.0", id: 1, method: "ping" }, size)}\n` }),
  ],
  ["a Markdown file", 4 * MB, "4 MB", importOf("a.md", prose, "--from", "markdown")],
  [
    "an import's line",
    64 * MB,
    "64 MB",
    importOf("a.jsonl", (size) => `{"text":"a"}\n${padded({ text: "b" }, size)}\n`),
  ],
  [
    "an exported conversation",
    64 * MB,
    "64 MB",
    importOf("conversations.json", (size) => `[${JSON.stringify(chat)},${padded(chat, size)}]`),
  ],
  ["an indexed file", MB, "too-large", (size) => ({ args: ["index", "--json"], files: { "a.txt": prose(size) } })],
  [
    "a shared note's file",
    2 * MB,
    "2 MB",
    (size) => ({ args: ["check"], files: { ".moorline/a.md": "A note".padEnd(size, "\n") } }),
  ],
  [
    "a collaboration's task",
    32_000,
    "32000",
    (size, box) => ({ args: ["collab", "start", label(size), "--mode", "full", "--project", box.commit({})] }),
  ],
];

describe.skipIf(!Bun.which("prlimit"))("under the caps", () => {
  test.each(LIMITS)("%s: %d is taken, and one more is refused", async (_name, limit, refusal, attempt) => {
    const box = await sandbox();
    async function outcomeAt(size: number) {
      const { args, stdin, files = {} } = await attempt(size, box);
      writeFiles(box.cwd, files);
      return underCaps(box, args, new Blob([stdin ?? ""]));
    }
    expect((await outcomeAt(limit + 1)).said).toContain(refusal);
    const { code, said } = await outcomeAt(limit);
    expect({ code, said }).toEqual({ code: 0, said: expect.not.stringMatching(/limit|too-large|refused/) });
  });

  test.each(["remember -", "search -", "serve"])(
    "%s does not try to hold a line larger than the cap",
    async (command) => {
      await using zeros = Bun.spawn(["head", "-c", String(CAPS.bytes + 100 * MB), "/dev/zero"], { stderr: "ignore" });
      expect((await underCaps(await sandbox(), command.split(" "), zeros.stdout)).said).toContain("4 MB");
    },
  );
});
