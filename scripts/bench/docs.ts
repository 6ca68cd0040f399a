// Times `check --docs` beside the least that a script of one's own would do: blame each file, and search the working
// tree for each name in backticks.
// Usage: bun scripts/bench/docs.ts REPOSITORY FILE...
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { benchHome } from "./stores.ts";
import { race } from "./timing.ts";

const [folder, ...files] = process.argv.slice(2);
if (!folder || files.length === 0) throw new Error("Name a clone, and the documents in it to check.");
const cwd = resolve(folder);
const text = files.map((file) => readFileSync(resolve(cwd, file), "utf8")).join("");
const names = new Set(text.match(/(?<=`)[\w./-]+(?=`)/g));
await using box = await benchHome();

const { moorline, git } = await race([1, 2, 3], {
  async moorline() {
    const { stdout, stderr } = await box.run(["check", "--docs", ...files], { cwd });
    if (!stdout) throw new Error(stderr);
  },
  git() {
    const blames = files.map((file) => ["blame", "HEAD", "--", file]);
    const searches = [...names].map((name) => ["grep", "-lwF", "-e", name]);
    for (const args of [...blames, ...searches]) Bun.spawnSync(["git", ...args], { cwd, env: box.env });
  },
});
const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
console.log(`${text.split("\n").length - 1} lines, ${box.git(["ls-files"], cwd).split("\n").length} files`);
console.log(`moorline ${seconds(moorline.p50)}, git ${seconds(git.p50)}: ${(moorline.p50 / git.p50).toFixed(2)} times`);
