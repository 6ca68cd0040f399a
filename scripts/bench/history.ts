// What a new conversation is given after a project's real history, by Moorline and by its peers.
// Usage: bun scripts/bench/history.ts EVAL_FOLDER [--deja EXECUTABLE] [--only NAME]...
//
// The set's own scorer measures them all. It runs one executable, so each peer stands behind a launcher that takes the
// scorer's commands.
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { $ } from "bun";
import { testModels } from "../../tests/support/models.ts";
import { OFFLINE } from "../../tests/support/real-clients-install.ts";
import { EXECUTABLE } from "../../tests/support/sandbox.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { deja: { type: "string" }, only: { type: "string", multiple: true } },
});
if (!positionals[0]) throw new Error("Name the folder that holds history.py.");
const folder = resolve(positionals[0]);
const projects = readdirSync(join(folder, "history")).map((name) => join(folder, "history", name));
const scratch = mkdtempSync(join(tmpdir(), "moorline-history-"));

function launcher(peer: string, ...args: string[]): string {
  const command = [process.execPath, join(import.meta.dir, "history", `${peer}.ts`), ...args];
  const path = join(scratch, peer);
  writeFileSync(path, `#!/bin/sh\nexec ${command.map($.escape).join(" ")} "$@"\n`, { mode: 0o755 });
  return path;
}

/** The scorer's lines, such as `helped  30 of 126  0.238`, as a figure for each name. */
async function score(executable: string): Promise<[string, string][]> {
  const env = { PATH: process.env.PATH, MOORLINE_EXE: executable, MOORLINE_MODELS: await testModels() };
  const printed = await $`${OFFLINE} python3 -B ${join(folder, "history.py")} ${projects}`.env(env).text();
  const lines = printed.matchAll(/^(.+?) +(\d+) of +(\d+) +([\d.]+)$/gm);
  return [...lines].map(([, name = "", held, of, share]) => [name, `${share} (${held} of ${of})`]);
}

try {
  const contenders: Record<string, string> = {
    bm25: launcher("bm25"),
    ...(values.deja && { "deja-vu": launcher("deja-vu", resolve(values.deja)) }),
    moorline: EXECUTABLE,
  };
  const table: Record<string, Record<string, string>> = {};
  for (const name of values.only ?? Object.keys(contenders)) {
    const executable = contenders[name];
    if (!executable) throw new Error(`--only takes bm25, moorline or, with --deja, deja-vu. It was given ${name}.`);
    for (const [figure, value] of await score(executable)) table[figure] = { ...table[figure], [name]: value };
  }
  console.table(table);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
