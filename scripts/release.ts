// Usage: bun run release [--url ADDRESS] [--tag vX.Y.Z] [--target linux-x64] [--out FOLDER]
import { cpSync, mkdirSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { $ } from "bun";
import { archiveOf, folderOf, isSafeAddress, SUMS_FILE, TARGETS, VERSION_FILE } from "../src/app/upgrade/layout.ts";
import { VERSION } from "../src/base/self.ts";
import { thirdPartyLicences } from "./release/licences.ts";

const ROOT = join(import.meta.dir, "..");
const MANIFESTS = ["assets/plugin/.claude-plugin/plugin.json", "assets/plugin/.codex-plugin/plugin.json"];

const { values } = parseArgs({
  options: {
    url: { type: "string", default: "" },
    tag: { type: "string", default: `v${VERSION}` },
    target: { type: "string", multiple: true, default: TARGETS },
    out: { type: "string", default: join(ROOT, "dist/release") },
  },
});
const { url, tag, target: targets } = values;
const out = resolve(values.out);

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

const megabytes = (path: string): string => `${(statSync(path).size / 1e6).toFixed(1)} MB`;

/** Gives the archive's line in the sums. */
async function pack(target: string, staging: string, licences: string): Promise<string> {
  const folder = join(staging, folderOf(target));
  const archive = join(out, archiveOf(target));
  const executable = join(folder, "moorline");
  await $`${process.execPath} scripts/build.ts --target ${target} --outfile ${executable} --url=${url}`.cwd(ROOT);
  if (process.platform === "darwin" && target.startsWith("darwin")) await $`codesign --force --sign - ${executable}`;
  cpSync(join(ROOT, "LICENSE"), join(folder, "LICENSE"));
  await Bun.write(join(folder, "THIRD-PARTY-LICENSES.txt"), licences);
  // The variable keeps Apple's tar from adding a file of attributes for each of ours.
  await $`COPYFILE_DISABLE=1 tar -czf ${archive} -C ${staging} ${folderOf(target)}`;
  console.log(`${archiveOf(target)}: ${megabytes(archive)}, with an executable of ${megabytes(executable)}`);
  return `${Bun.SHA256.hash(await Bun.file(archive).bytes(), "hex")}  ${archiveOf(target)}\n`;
}

if (tag !== `v${VERSION}`) refuse(`The tag is ${tag}, but package.json has version ${VERSION}.`);
for (const path of MANIFESTS) {
  const { version } = await Bun.file(join(ROOT, path)).json();
  if (version !== VERSION) refuse(`${path} has version ${version}, but package.json has ${VERSION}.`);
}
if (targets.some((target) => !TARGETS.includes(target))) refuse(`The targets are ${TARGETS.join(" and ")}.`);
if (url && (!isSafeAddress(url) || /['\s]/.test(url))) refuse("--url must be an https address with no quote or space.");

mkdirSync(out, { recursive: true });
const staging = mkdtempSync(join(tmpdir(), "moorline-release-"));
try {
  const licences = await thirdPartyLicences();
  const sums: string[] = [];
  for (const target of targets) sums.push(await pack(target, staging, licences));
  const installer = await Bun.file(join(ROOT, "install.sh")).text();
  await Bun.write(
    join(out, "install.sh"),
    installer.replace("stamped_url=''", () => `stamped_url='${url}'`),
  );
  await Bun.write(join(out, VERSION_FILE), `${VERSION}\n`);
  await Bun.write(join(out, SUMS_FILE), sums.join(""));
  console.log(`Moorline ${VERSION} is in ${out}${url ? "" : ". It has no address, as no --url was given"}.`);
} finally {
  rmSync(staging, { recursive: true, force: true });
}
