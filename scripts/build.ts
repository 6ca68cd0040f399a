// Usage: bun run build [--target darwin-arm64] [--outfile PATH] [--entry FILE] [--url RELEASE_ADDRESS]
import { mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { $ } from "bun";
import { signAndCheck } from "./release/signature.ts";

const ROOT = join(import.meta.dir, "..");
const HOST = `${process.platform}-${process.arch}`;

/** The npm package that holds Bun's executable for each target. */
const BUN_PACKAGES: Record<string, string> = {
  "linux-x64": "@oven/bun-linux-x64",
  "linux-arm64": "@oven/bun-linux-aarch64",
  "darwin-arm64": "@oven/bun-darwin-aarch64",
};

const FLAGS = [
  "--compile",
  "--bytecode",
  "--format=esm",
  "--splitting",
  "--minify-syntax",
  // Takes 2 to 3% off a hook's time. Names are kept, so a stack trace can still be read.
  "--minify-whitespace",
  // Drops the parts of Bun that we never call, which are a quarter of the file.
  "--trim",
  // With either of these on, a file in any repository could run code in our hooks.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
];

/** Fetches the target's Bun on first use, so that a plain `bun install` need not. */
async function crossCompileFlags(target: string): Promise<string[]> {
  const name = BUN_PACKAGES[target];
  if (!name) {
    console.error(`Cannot build for ${target}. Choose one of: ${Object.keys(BUN_PACKAGES).join(", ")}.`);
    process.exit(2);
  }
  const folder = join(ROOT, ".cache", `bun-${target}`);
  await Bun.write(join(folder, "package.json"), JSON.stringify({ dependencies: { [name]: Bun.version } }));
  await $`${process.execPath} install --os=${"*"} --cpu=${"*"}`.cwd(folder);
  return [`--target=bun-${target}`, `--compile-executable-path=${join(folder, "node_modules", name, "bin/bun")}`];
}

const { values } = parseArgs({
  options: {
    target: { type: "string", default: HOST },
    outfile: { type: "string" },
    url: { type: "string", default: "" },
    entry: { type: "string", default: join(ROOT, "src/app/main.ts") },
  },
});
const isHost = values.target === HOST;
const outfile = resolve(values.outfile ?? join(ROOT, "dist", isHost ? "moorline" : `moorline-${values.target}`));
const stamp = `--define=STAMPED_URL=${JSON.stringify(values.url)}`;
const flags = [...FLAGS, stamp, ...(isHost ? [] : await crossCompileFlags(values.target))];

// Building beside the destination and renaming leaves a running copy undisturbed.
mkdirSync(dirname(outfile), { recursive: true });
const staging = mkdtempSync(join(dirname(outfile), ".build-"));
try {
  const staged = join(staging, basename(outfile));
  const build = await $`${process.execPath} build ${flags} ${resolve(values.entry)} --outfile ${staged}`
    .cwd(ROOT)
    .nothrow();
  // This comes last, since trimming or any other change to the file would undo the signature.
  const fault = build.exitCode === 0 && values.target.startsWith("darwin") && (await signAndCheck(staged));
  if (fault) console.error(`macOS would refuse to run this build, so it was not kept: ${fault}`);
  process.exitCode = fault ? 1 : build.exitCode;
  if (process.exitCode === 0) renameSync(staged, outfile);
} finally {
  rmSync(staging, { recursive: true, force: true });
}
