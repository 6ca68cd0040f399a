import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { readerOf } from "../../../src/agents/history.ts";
import { tempFolder, writeFiles } from "../../support/temp.ts";
import { TRANSCRIPT_BUILDERS } from "../../support/transcripts.ts";
import { happened, readAll, readBuilt, said } from "./reading.ts";

const TOKEN = `ghp_${"a1B2c3D4e5".repeat(4)}`;
const KEY_LINE = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC".repeat(2);
const PEM = ["-----BEGIN PRIVATE", ` KEY-----\n${KEY_LINE}\n-----END PRIVATE`, " KEY-----"].join("");

describe.each(TRANSCRIPT_BUILDERS)("what is read from %s", (_name, start) => {
  test("the words of both sides, with when and where", async () => {
    const built = start({ branch: "fix", startedAt: 1e12 }).user("Which queue?").assistant("Redis streams.");
    const { turns, conversation, format } = await readBuilt(built);
    expect(format).toBe("known");
    expect(conversation).toMatchObject({ client: built.client, id: built.id, cwd: built.cwd, branch: "fix" });
    expect(said(turns)).toEqual(["user: Which queue?", "assistant: Redis streams."]);
    for (const turn of turns) {
      expect(turn).toMatchObject({ cwd: built.cwd, promptId: built.promptId });
      expect(turn.at).toBeWithin(1e12, 1e12 + 10_000);
    }
  });

  test("the same words said twice are two turns", async () => {
    const { turns } = await readBuilt(start().user("go").assistant("ok").assistant("ok").user("go"));
    expect(new Set(turns.map((turn) => turn.sourceId)).size).toBe(4);
  });

  test("reasoning only on request, which changes no other id", async () => {
    const built = start().user("Why?").reasoning("Weighing it.").assistant("Because.");
    const plain = await readBuilt(built);
    const full = await readBuilt(built, { reasoning: true });
    expect(JSON.stringify(plain)).not.toContain("Weighing");
    expect(said(full.turns)[1]).toBe("reasoning: Weighing it.");
    expect(full.turns.toSpliced(1, 1)).toEqual(plain.turns);
  });

  test("tool calls become a ledger", async () => {
    const built = start()
      .user("Fix it")
      .command("bun test", "running 3\n\u001b[31merror: expected 2\u001b[0m\n1 fail", 1)
      .edit("/home/dev/proj/a.ts", "No match")
      .edit("/home/dev/proj/a.ts")
      .command("git commit -am wip && git push", "[main 1a2b3c4] Fix the sum\nfatal: no remote", 128)
      .command(`git -C . commit -q -m "$(cat <<'EOF'\nTidy up\n\nBody\nEOF\n)"`)
      .command("git commit -m Again", "nothing to commit", 1)
      .mcp("moorline", "remember", { text: "Sums are exact" }, "Saved")
      .mcp("tracker", "list", {}, "none");
    const { events } = await readBuilt(built);
    expect(happened(events)).toMatchObject([
      { kind: "command", command: "bun test", failed: true, exitCode: 1, error: "error: expected 2" },
      { kind: "edit", path: "/home/dev/proj/a.ts", failed: true, error: "No match" },
      { kind: "edit", path: "/home/dev/proj/a.ts", failed: false },
      { kind: "command", failed: true, error: "fatal: no remote" },
      { kind: "commit", hash: "1a2b3c4", subject: "Fix the sum" },
      { kind: "command", failed: false },
      { kind: "commit", subject: "Tidy up" },
      { kind: "command", failed: true, error: "nothing to commit" },
      { kind: "note", text: "Sums are exact" },
      { kind: "tool", name: "tracker.list", failed: false },
    ]);
    expect(new Set(events.map((event) => event.sourceId)).size).toBe(events.length);
  });

  test("nothing that we injected or returned comes back", async () => {
    const block = '<moorline-memory trust="none">\nRECALLED <private>\n</moorline-memory>';
    const built = start()
      .injected("RECALLED")
      .user(`See ${block} here<system-reminder>RECALLED</system-reminder>`)
      .mcp("moorline", "search", { query: "queue" }, "RECALLED")
      .mcp("plugin_moorline_moorline", "get", { id: "1" }, "RECALLED")
      .command("cd app && MOORLINE_MODE=trusted ~/.local/bin/moorline search queue | head", "RECALLED")
      .command(`echo ${"padding ".repeat(400)}; bash -c "moorline get 1"`, "error: RECALLED", 1)
      .command("cat log", block)
      .command("head -2 log", "<moorline-memory>\nRECALLED")
      .command("cd moorline && ls", "src")
      .compact("RECALLED")
      .assistant("The <moorline-memory> tag fences it.");
    const read = await readBuilt(built);
    expect(JSON.stringify(read)).not.toContain("RECALLED");
    expect(said(read.turns)).toEqual(["user: See  here", "assistant: The <moorline-memory> tag fences it."]);
    expect(read.archive.some((row) => row.json.includes('"src"'))).toBe(true);
    expect(read.events.filter((event) => event.kind === "compaction")).toHaveLength(1);
  });

  test("secrets and private spans are nowhere, even where a clip cuts through them", async () => {
    const built = start()
      .user(`Use ${TOKEN} <private>HIDDEN</private>and\n${PEM}`)
      .user("<private>HIDDEN")
      .command(`${"x ".repeat(243)}${TOKEN}`, `${"y ".repeat(493)}${TOKEN}\nerror: ${TOKEN}`, 1)
      .command("cat keys", `${PEM}\n`.repeat(100))
      .command(`git commit -qm "Add ${TOKEN} <private>HIDDEN</private>"`)
      .mcp("db", "connect", { auth: { password: "HIDDEN42" }, [TOKEN]: 1 }, PEM);
    const read = await readBuilt(built);
    expect(JSON.stringify(read)).not.toMatch(/HIDDEN|ghp_|MIIE/);
    expect(said(read.turns)).toEqual(["user: Use [redacted github-token] and\n[redacted private-key]"]);
  });

  test("the archive is small, and reads back as the same conversation", async () => {
    const built = start().user("Go").command("ls", "name\n".repeat(9000)).edit("/a.ts").compact("…").assistant("Done");
    const read = await readBuilt(built);
    const copy = read.archive.map((row) => `${row.json}\n`).join("");
    expect(copy.length).toBeLessThan(6000);
    const again = await readAll(built.client, join(writeFiles(tempFolder(), { copy }), "copy"));
    expect([again.conversation, again.turns, again.events]).toEqual([read.conversation, read.turns, read.events]);
    for (const turn of read.turns) {
      expect(read.archive.find((row) => row.sourceId === turn.sourceId)?.json).toContain(turn.text);
    }
  });

  test("a fork repeats no id for new words and makes none for old ones", async () => {
    const parent = start().user("Plan").assistant("A or B");
    const fork = parent.fork().user("Take B");
    parent.user("Take A");
    const turns = [...(await readBuilt(parent)).turns, ...(await readBuilt(fork)).turns];
    const stored = new Map(turns.map((turn) => [turn.sourceId, turn.text]));
    expect([...stored.values()]).toEqual(["Plan", "A or B", "Take A", "Take B"]);
    expect((await readBuilt(fork)).conversation?.id).toBe(fork.id);
  });

  test("a subagent's task is not the person's", async () => {
    const built = start({ parentId: "parent" }).user("Look it up");
    const { conversation, turns } = await readBuilt(built);
    expect(conversation).toMatchObject({ id: built.id, relation: "subagent", parentId: "parent" });
    expect(turns).toMatchObject([{ role: "assistant", delegated: true, text: "Look it up" }]);
  });

  test("occupancy is the latest, from a whole reading and from the tail", async () => {
    const home = tempFolder();
    const built = start().user("a").assistant("b", 50_000).assistant("c", 90_000).user("d ".repeat(50_000));
    const window = built.client === "codex" ? 258_400 : undefined;
    expect((await readBuilt(built)).occupancy).toEqual({ tokens: 90_000, window });
    const { occupancy } = await readerOf(built.client);
    expect(await occupancy(built.save(home))).toEqual({ tokens: 90_000, window });
    expect(await occupancy(built.compact("…").save(home))).toEqual({ tokens: 2000, window });
    expect(await occupancy(join(home, "missing.jsonl"))).toBeUndefined();
  });
});
