import { afterAll } from "bun:test";
import { chownSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { archiveOf, folderOf } from "../../src/app/upgrade/layout.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";

export const ROOT = join(import.meta.dir, "../..");
export const TARGET = `${process.platform}-${process.arch}`;
export const ARCHIVE = archiveOf(TARGET);

const NOBODY = 65534;
const isRoot = process.getuid() === 0;
/** All that the installer may need. Bun, Node and git are not among them. */
const TOOLS = "sh cat chmod cp curl cut dirname grep gzip mkdir mktemp mv rm sha256sum shasum tar uname".split(" ");

/** Gives a function that makes a user who is not root, and who lasts as long as the calling file's tests. */
export function strangers() {
  const homes: string[] = [];
  afterAll(() => {
    for (const home of homes) rmSync(home, { recursive: true, force: true });
  });
  return (files: Record<string, string | Uint8Array> = {}) => {
    // Only its owner can enter the tests' own scratch folder.
    const home = writeFiles(realpathSync(mkdtempSync(join(tmpdir(), "moorline user-"))), files);
    homes.push(home);
    const [tools, scratch, bin] = ["tools", "tmp", ".local/bin"].map((name) => join(home, name));
    for (const folder of [tools, scratch]) mkdirSync(folder, { recursive: true });
    for (const path of isRoot ? ["", ...readdirSync(home, { recursive: true })] : []) {
      chownSync(join(home, path), NOBODY, NOBODY);
    }
    for (const tool of TOOLS) if (Bun.which(tool)) symlinkSync(Bun.which(tool), join(tools, tool));
    const asUser = isRoot ? [Bun.which("setpriv"), `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"] : [];

    const spawn = (command: string[], variables = {}, options = {}) =>
      Bun.spawn([...asUser, ...command], {
        cwd: home,
        env: { HOME: home, PATH: tools, TMPDIR: scratch, ...variables },
        stderr: "pipe",
        ...options,
      });
    async function run(command: string[], variables = {}, options = {}) {
      const child = spawn(command, variables, options);
      const [stdout, stderr, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
      return { stdout, stderr, code };
    }
    /** What is in the folder of executables, and what was left in the temporary one. */
    const traces = () => [bin, scratch].flatMap((folder) => readdirSync(folder));
    return { home, tools, bin, executable: join(bin, "moorline"), spawn, run, traces };
  };
}

type Files = Record<string, Blob | string | (() => Response)>;

/** Serves `files`, which may be changed later, behind a redirect as GitHub does. */
export function releaseServer(files: Files) {
  const requests: string[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    routes: {
      "/latest/:name": ({ params }) => Response.redirect(`/files/${params.name}`),
      "/files/:name": ({ params: { name } }) => {
        requests.push(name);
        const file = files[name];
        return typeof file === "function" ? file() : new Response(file, { status: file ? 200 : 404 });
      },
    },
  });
  return { url: `${server.url}latest`, files, requests, [Symbol.dispose]: () => void server.stop(true) };
}

/** A release of a few bytes, whose executable is a shell script. */
export function smallRelease(version: string, script = `#!/bin/sh\necho ${version}\n`): Files {
  const folder = writeFiles(tempFolder(), { [`${folderOf(TARGET)}/moorline`]: script });
  const archive = Bun.spawnSync(["tar", "-czf", "-", folderOf(TARGET)], { cwd: folder }).stdout;
  const SHA256SUMS = `${Bun.SHA256.hash(archive, "hex")}  ${ARCHIVE}\n`;
  return { VERSION: `${version}\n`, SHA256SUMS, [ARCHIVE]: new Blob([archive]) };
}

function cutOff() {
  const body = new ReadableStream({
    start: (stream) => stream.enqueue(new Uint8Array(9)),
    pull: (stream) => stream.error(),
  });
  return new Response(body);
}

/** Each way in which a release can be bad, with what the user must be told. */
export const FAULTS: [string, () => Files, string][] = [
  ["a changed archive", () => ({ [ARCHIVE]: "something else" }), "does not match its SHA-256"],
  ["no sum for the archive", () => ({ SHA256SUMS: "<html>Sign in</html>" }), "does not match its SHA-256"],
  ["no archive", () => ({ [ARCHIVE]: "" }), "Could not download"],
  ["a download that is cut off", () => ({ [ARCHIVE]: cutOff }), "Could not download"],
  ["an executable for another system", () => smallRelease("99.0.0", "\x7fELF\0"), "does not run here"],
];
