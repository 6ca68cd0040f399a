// Usage: bun run release [--url ADDRESS] [--repository ADDRESS] [--tag vX.Y.Z] [--target linux-x64] [--out FOLDER]
//                        [--no-build]
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { $ } from "bun";
import { archiveOf, folderOf, SUMS_FILE, TARGETS, VERSION_FILE } from "../src/app/upgrade/layout.ts";
import { VERSION } from "../src/base/self.ts";
import { addressOption, installer, refuse } from "./release/addresses.ts";
import { FORMULA, formula } from "./release/homebrew.ts";
import { thirdPartyLicences } from "./release/licences.ts";
import { NPM_LAUNCHER, platformManifest, writeLauncher } from "./release/npm.ts";

const ROOT = join(import.meta.dir, "..");
const MANIFESTS = ["assets/plugin/.claude-plugin/plugin.json", "assets/plugin/.codex-plugin/plugin.json"];

const { values } = parseArgs({
  options: {
    url: { type: "string", default: "" },
    repository: { type: "string", default: "" },
    "no-build": { type: "boolean", default: false },
    tag: { type: "string", default: `v${VERSION}` },
    target: { type: "string", multiple: true, default: TARGETS },
    out: { type: "string", default: join(ROOT, "dist/release") },
  },
});
const { tag, target: targets } = values;
const url = addressOption("--url", values.url);
const repository = addressOption("--repository", values.repository);
const out = resolve(values.out);

const megabytes = (path: string): string => `${(statSync(path).size / 1e6).toFixed(1)} MB`;

async function pack(folder: string, archive: string): Promise<void> {
  // Files alone are listed, as `npm pack` does. The variable keeps Apple's tar from adding files of attributes.
  const files = readdirSync(folder).map((name) => join(basename(folder), name));
  await $`COPYFILE_DISABLE=1 tar -czf ${join(out, archive)} -C ${dirname(folder)} ${files.sort()}`;
}

async function build(target: string, staging: string, licences: string): Promise<void> {
  const folder = join(staging, folderOf(target));
  const executable = join(folder, "moorline");
  await $`${process.execPath} scripts/build.ts --target ${target} --outfile ${executable} --url=${url}`.cwd(ROOT);
  cpSync(join(ROOT, "LICENSE"), join(folder, "LICENSE"));
  await Bun.write(join(folder, "THIRD-PARTY-LICENSES.txt"), licences);
  await Bun.write(join(folder, "package.json"), platformManifest(target, repository));
  const archive = archiveOf(target);
  await pack(folder, archive);
  console.log(`${archive}: ${megabytes(join(out, archive))}, with an executable of ${megabytes(executable)}`);
}

/** Writes all that goes with the archives. */
async function describe(staging: string): Promise<void> {
  const sums = new Map<string, string>();
  for (const target of targets) {
    sums.set(target, Bun.SHA256.hash(await Bun.file(join(out, archiveOf(target))).bytes(), "hex"));
  }
  await Bun.write(join(out, SUMS_FILE), [...sums].map(([target, sum]) => `${sum}  ${archiveOf(target)}\n`).join(""));
  await Bun.write(join(out, VERSION_FILE), `${VERSION}\n`);
  await Bun.write(join(out, "install.sh"), installer(url));
  const archives = repository ? `${repository}/releases/download/${tag}` : url || Bun.pathToFileURL(out).href;
  await Bun.write(join(out, FORMULA), formula(sums, archives, repository));
  await writeLauncher(join(staging, "package"), repository);
  await pack(join(staging, "package"), NPM_LAUNCHER);
}

if (tag !== `v${VERSION}`) refuse(`The tag is ${tag}, but package.json has version ${VERSION}.`);
for (const path of MANIFESTS) {
  const { version } = await Bun.file(join(ROOT, path)).json();
  if (version !== VERSION) refuse(`${path} has version ${version}, but package.json has ${VERSION}.`);
}
if (targets.some((target) => !TARGETS.includes(target))) refuse(`The targets are ${TARGETS.join(" and ")}.`);
const missing = values["no-build"] && targets.map(archiveOf).find((name) => !existsSync(join(out, name)));
if (missing) refuse(`${out} has no ${missing}. Put it there, or leave out --no-build.`);

mkdirSync(out, { recursive: true });
const staging = mkdtempSync(join(tmpdir(), "moorline-release-"));
try {
  if (!values["no-build"]) {
    const licences = await thirdPartyLicences();
    for (const target of targets) await build(target, staging, licences);
  }
  await describe(staging);
  console.log(`Moorline ${VERSION} is in ${out}${url ? "" : ". It has no address, as no --url was given"}.`);
} finally {
  rmSync(staging, { recursive: true, force: true });
}
