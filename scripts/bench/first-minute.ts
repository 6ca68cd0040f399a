// How long a real history and a repository take to become searchable, beside another build and beside deja-vu.
// Usage: bun scripts/bench/first-minute.ts PROJECT_FOLDER [--against EXECUTABLE] [--deja EXECUTABLE] [--runs N]
//
// The folder holds `history.tar.xz`, with Claude Code's transcripts of work in `/project`, and `tree.tar.xz`.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { $ } from "bun";
import { OFFLINE } from "../../tests/support/real-clients-install.ts";
import { EXECUTABLE, type Sandbox } from "../../tests/support/sandbox.ts";
import { show } from "./report.ts";
import { benchHome } from "./stores.ts";
import { millisecondsOf, percentile } from "./timing.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { against: { type: "string" }, deja: { type: "string" }, runs: { type: "string", default: "5" } },
});
if (!positionals[0]) throw new Error("Name the folder that holds history.tar.xz and tree.tar.xz.");
const project = resolve(positionals[0]);

async function layOut(box: Sandbox): Promise<void> {
  const transcripts = join(box.env.HOME ?? "", ".claude/projects", box.cwd.replace(/[^A-Za-z0-9]/g, "-"));
  mkdirSync(transcripts, { recursive: true });
  await $`tar -xf ${project}/history.tar.xz -C ${transcripts} && tar -xf ${project}/tree.tar.xz -C ${box.cwd}`;
  for (const path of readdirSync(transcripts).map((name) => join(transcripts, name))) {
    writeFileSync(path, readFileSync(path, "utf8").replace(/(?<![\w.])\/project\b/g, box.cwd));
  }
  box.commit({});
}

/** Runs the commands in a fresh home with no network. Gives the seconds that they take together. */
async function secondsOf(executable: string, commands: string[][], withModel: boolean): Promise<number> {
  await using box = await benchHome({}, undefined, executable === values.deja ? undefined : executable);
  await layOut(box);
  const env = withModel ? box.env : { ...box.env, MOORLINE_MODELS: join(box.root, "no-models") };
  const milliseconds = await millisecondsOf(async () => {
    for (const command of commands) await $`${OFFLINE} ${resolve(executable)} ${command}`.cwd(box.cwd).env(env).quiet();
  });
  return milliseconds / 1000;
}

const IMPORT = ["import", "--from", "claude"];
const builds = Object.entries({ ours: EXECUTABLE, ...(values.against && { other: values.against }) });

const byKeyword: Record<string, number[]> = { ours: [], other: [], deja: [] };
for (let run = 0; run < Number(values.runs); run++) {
  for (const [name, executable] of builds) byKeyword[name]?.push(await secondsOf(executable, [IMPORT], false));
  if (values.deja) byKeyword.deja?.push(await secondsOf(values.deja, [["index"]], false));
}
const medians = Object.entries(byKeyword).map(([name, seconds]) => [name, percentile(seconds, 0.5)]);
show("history by keyword, median seconds", Object.fromEntries(medians));

for (const [name, executable] of builds) {
  show("history and tree by meaning, seconds", {
    [name]: await secondsOf(
      executable,
      [
        [...IMPORT, "--wait"],
        ["index", "--wait"],
      ],
      true,
    ),
  });
}
