// `moorline` on npm is a small launcher. Each platform's archive is an npm package too, of which npm installs one.
import { chmodSync, cpSync } from "node:fs";
import { join } from "node:path";
import { description, license, name, version } from "../../package.json";
import { folderOf, TARGETS } from "../../src/app/upgrade/layout.ts";

export const NPM_LAUNCHER = "moorline-npm.tgz";

const ROOT = join(import.meta.dir, "../..");

function manifest(repository: string, fields: object): string {
  const links = repository && { homepage: repository, repository: { type: "git", url: `git+${repository}.git` } };
  return `${JSON.stringify({ name, version, description, license, ...links, ...fields }, null, 2)}\n`;
}

/** The `package.json` of a target's archive. */
export function platformManifest(target: string, repository: string): string {
  const [os, cpu] = target.split("-");
  return manifest(repository, {
    name: folderOf(target),
    description: `Moorline's executable for ${target}. Install moorline instead.`,
    os: [os],
    cpu: [cpu],
    ...(os === "linux" && { libc: ["glibc"] }),
    // Yarn would otherwise keep the executable in a zip file.
    preferUnplugged: true,
  });
}

/** It has no install script, so it works where those are turned off. */
export async function writeLauncher(folder: string, repository: string): Promise<void> {
  const optionalDependencies = Object.fromEntries(TARGETS.map((target) => [folderOf(target), version]));
  const fields = { bin: { moorline: "moorline.cjs" }, engines: { node: ">=18" }, optionalDependencies };
  await Bun.write(join(folder, "package.json"), manifest(repository, fields));
  for (const file of ["README.md", "LICENSE"]) cpSync(join(ROOT, file), join(folder, file));
  cpSync(join(import.meta.dir, "npm-launcher.cjs"), join(folder, "moorline.cjs"));
  chmodSync(join(folder, "moorline.cjs"), 0o755);
}
