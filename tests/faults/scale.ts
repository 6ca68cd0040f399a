import { ok, strictEqual } from "node:assert";
import { join } from "node:path";
import { MAX_SHARED_FILES } from "../../src/knowledge/shared/folder.ts";
import { sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";
import { ClaudeTranscript } from "../support/transcripts.ts";
import { underCaps } from "./caps.ts";
import { chance, times } from "./chance.ts";
import { assertSound } from "./soundness.ts";

/** What we take a busy project to have after a year. */
const USUAL = { notes: 1000, files: 500, turns: 300, sharedNotes: 100, citations: 10 };

/** Takes a project of `scale` times the usual size through each bulk command, under the caps. */
export async function workAtScale(scale: number, seed: number) {
  const box = await sandbox();
  const random = chance(`scale ${seed}`);
  const many = <Item>(usual: number, make: (n: number) => Item) => times(Math.ceil(usual * scale), make);
  const source = (n: number) =>
    times(6, (k) => `export function step${n}x${k}() {\n${`  log("${random.words(8)}");\n`.repeat(10)}}\n`).join("\n");
  const sharedNote = (n: number) => [`.moorline/notes/${n}.md`, `shared${n} ${random.words(30)}`];
  const shared = many(USUAL.sharedNotes, sharedNote);
  box.commit(Object.fromEntries([...many(USUAL.files, (n) => [`src/part${n}.ts`, source(n)]), ...shared]));
  const notes = many(USUAL.notes, (n) => `note${n} ${random.words(40)}`);
  writeFiles(box.root, { "notes.jsonl": notes.map((text) => JSON.stringify({ text })).join("\n") });
  const transcript = new ClaudeTranscript({ cwd: box.cwd });
  const prompts = many(USUAL.turns, (n) => `prompt${n} ${random.words(20)}`);
  for (const prompt of prompts)
    transcript.user(prompt).command("make", random.words(1000)).assistant(random.words(200));
  transcript.save(box.userHome);
  const remote = join(box.root, "memory.git");
  box.git(["init", "-q", "--bare", remote]);

  const steps: { name: string; seconds: number; megabytes: number }[] = [];
  async function step(name: string, args: string[], expectedCode = 0) {
    const began = performance.now();
    const { code, said, megabytes } = await underCaps(box, args);
    strictEqual(code, expectedCode, `${name}: ${said.slice(-500)}`);
    steps.push({ name, seconds: Math.round((performance.now() - began) / 100) / 10, megabytes });
    return said;
  }
  await step("import", ["import", join(box.root, "notes.jsonl")]);
  await step("index", ["index"]);
  await step("reading a conversation", ["import", "--from", "claude"]);
  await step("remember", ["remember", many(USUAL.citations, (n) => `\`step${n}x0\` is in src/part${n}.ts.`).join(" ")]);
  for (const args of [
    ["search", "invoice retry"],
    ["context", "--task", "refund the invoice"],
    ["check"],
    ["report"],
  ]) {
    await step(args[0], args);
  }
  for (const args of [["export", "--all"], ["sync", remote], ["backup", "--rotate"], ["doctor"]])
    await step(args[0], args);
  box.sql("UPDATE entries SET text = 'changed' WHERE text LIKE 'note0 %'");
  await step("repair", ["repair", "--yes"]);
  await box.json(["status", "--wait"]);
  assertSound(box, [...notes, ...prompts]);

  // The one stated limit that is too slow to reach in the quick tests.
  writeFiles(box.cwd, Object.fromEntries(times(MAX_SHARED_FILES, sharedNote)));
  await step(`check of ${MAX_SHARED_FILES} shared notes`, ["check"]);
  writeFiles(box.cwd, Object.fromEntries([sharedNote(MAX_SHARED_FILES)]));
  ok((await step("check of one too many", ["check"], 1)).includes(`over ${MAX_SHARED_FILES} notes`));
  return steps;
}
