import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { $ } from "bun";

const CACHE = join(import.meta.dir, "../../.cache/releases");

export interface Package {
  /** Its folder in the benchmark's repository. */
  name: string;
  language: "Python" | "Go" | "Java" | "TypeScript";
  versions: [string, string];
  /** Downloads a release into an empty folder, and says which subfolder is its source. */
  fetch(version: string, folder: string): Promise<string>;
}

export const PACKAGES: Package[] = [
  {
    // Between these two, the whole of Django was reformatted with Black.
    name: "django",
    language: "Python",
    versions: ["3.2.25", "4.2.16"],
    async fetch(version, folder) {
      await $`python3 -m pip download --quiet --no-deps --only-binary :all: django==${version}`.cwd(folder).quiet();
      await $`python3 -m zipfile -e *.whl .`.cwd(folder);
      return "django";
    },
  },
  {
    name: "hugo",
    language: "Go",
    versions: ["v0.110.0", "v0.124.1"],
    async fetch(version, folder) {
      const module = `github.com/gohugoio/hugo@${version}`;
      await $`go mod download -modcacherw ${module}`.cwd(folder).env({ ...process.env, GOMODCACHE: folder });
      return module;
    },
  },
  {
    name: "commons-lang",
    language: "Java",
    versions: ["3.8.1", "3.14.0"],
    async fetch(version, folder) {
      const artifact = `-Dartifact=org.apache.commons:commons-lang3:${version}:jar:sources`;
      await $`mvn -q dependency:copy ${artifact} -DoutputDirectory=.`.cwd(folder).quiet();
      await $`python3 -m zipfile -e *.jar .`.cwd(folder);
      return "org/apache/commons/lang3";
    },
  },
  {
    name: "rxjs",
    language: "TypeScript",
    versions: ["6.6.7", "7.8.1"],
    fetch: async (version, folder) => `${await fromNpm(`rxjs@${version}`, folder)}/src`,
  },
];

export function releaseOf({ name, fetch }: Package, version: string): Promise<string> {
  return cached(`${name}-${version}`, (folder) => fetch(version, folder));
}

/** The last compiler that can be called as a library, for the TypeScript oracle. */
export function typescriptFolder(): Promise<string> {
  return cached("typescript-5.9.3", (folder) => fromNpm("typescript@5.9.3", folder));
}

async function fromNpm(release: string, folder: string): Promise<string> {
  await $`npm pack --silent ${release} && tar xzf *.tgz`.cwd(folder).quiet();
  return "package";
}

async function cached(name: string, fetch: (folder: string) => Promise<string>): Promise<string> {
  const folder = join(CACHE, name);
  const scratch = join(CACHE, `${name}.part`);
  if (existsSync(folder)) return folder;
  console.error(`Downloading ${name}`);
  rmSync(scratch, { recursive: true, force: true });
  mkdirSync(scratch, { recursive: true });
  renameSync(join(scratch, await fetch(scratch)), folder);
  rmSync(scratch, { recursive: true });
  return folder;
}
