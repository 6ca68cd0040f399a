import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../base/errors.ts";
import { loopbackExceptions } from "../../base/proxy.ts";
import { clip, oneLine } from "../../base/text.ts";
import { isPassedToGit } from "../../store/projects/git.ts";
import { syncCache } from "../purge/sync-cache.ts";
import { isLocal, withoutCredentials } from "./remote.ts";

/** Sync uses a branch of its own, so that nothing else on the remote is read or touched. */
const BRANCH = "refs/heads/moorline";
const FETCHED = "refs/fetched";
const PROPOSED = "refs/proposed";
const SILENCE_SECONDS = 60;

const NO_PROGRAMS = ["core.hooksPath=/dev/null", "core.fsmonitor=false", "core.alternateRefsCommand=true"];
const OPTIONS = [...NO_PROGRAMS, "gc.autoDetach=false", "http.lowSpeedLimit=1", `http.lowSpeedTime=${SILENCE_SECONDS}`];
const FOR_REACHING_REMOTES = /^GIT_(?:SSH|SSL|ASKPASS|PROXY|TERMINAL_PROMPT)/;

export interface Blob {
  id: string;
  bytes: number;
}

/** The text that each path is to have, or null to delete it. */
export type Changes = Map<string, string | null>;

export function blobIdOf(text: string): string {
  return Bun.SHA1.hash(`blob ${Buffer.byteLength(text)}\0${text}`, "hex");
}

/** The remote's newest commit, read and written with git's plumbing. No file is ever checked out, and git never merges. */
export class Clone {
  readonly #folder: string;
  #head: string | undefined;

  constructor(
    home: string,
    private readonly remote: string,
  ) {
    if (!Bun.which("git")) throw new UserError("Sync needs git, which is not on the PATH. Install it.");
    this.#folder = syncCache(home);
    if (existsSync(join(this.#folder, "objects"))) return;
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    this.#git(["init", "--quiet", "--bare", "--template=", "--object-format=sha1"]);
  }

  /** The files on the remote, by path. */
  fetch(): Map<string, Blob> {
    const wanted = this.#remoteHead();
    if (wanted && wanted !== this.#commitAt(FETCHED)) {
      this.#gitRemote(["fetch", "--quiet", "--no-tags", "--depth=1", "--", this.remote, `+${BRANCH}:${FETCHED}`]);
    }
    this.#head = wanted && this.#commitAt(FETCHED);
    const listing = this.#head ? this.#git(["ls-tree", "-r", "-l", "-z", this.#head]).toString() : "";
    const rows = listing.matchAll(/\d+ blob (\w+) +(\d+)\t([^\0]+)\0/g);
    return new Map(rows.map(([, id = "", bytes, path = ""]) => [path, { id, bytes: Number(bytes) }]));
  }

  read(blobs: Blob[]): string[] {
    if (blobs.length === 0) return [];
    const output = this.#git(["cat-file", "--batch"], blobs.map(({ id }) => `${id}\n`).join(""));
    let end = -1;
    return blobs.map(({ bytes }) => {
      const start = output.indexOf("\n", end + 1) + 1;
      end = start + bytes;
      return output.toString("utf8", start, end);
    });
  }

  /** Adds one commit to what was fetched. False if another machine got there first. */
  push(changes: Changes, message: string): boolean {
    const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
    const script = [
      `commit ${PROPOSED}\ncommitter Moorline <> ${Math.floor(Date.now() / 1000)} +0000\n${data(message)}`,
      this.#head ? `from ${this.#head}\n` : "",
      ...changes
        .entries()
        .map(([path, text]) => (text === null ? `D ${path}\n` : `M 100644 inline ${path}\n${data(text)}`)),
    ];
    this.#git(["fast-import", "--quiet", "--force"], script.join(""));
    // A remote on this machine would run its own hooks here, as this user.
    const receiver = ["git", ...[...NO_PROGRAMS, "receive.denyCurrentBranch=refuse"].map((each) => `-c ${each}`)];
    const local = isLocal(this.remote) ? [`--receive-pack=${receiver.join(" ")} receive-pack`] : [];
    try {
      this.#gitRemote(["push", "--quiet", "--no-signed", ...local, "--", this.remote, `${PROPOSED}:${BRANCH}`]);
    } catch (error) {
      if (this.#remoteHead() !== this.#head) return false;
      throw error;
    }
    this.#git(["update-ref", FETCHED, PROPOSED]);
    return true;
  }

  #remoteHead(): string | undefined {
    const listed = this.#gitRemote(["ls-remote", "--", this.remote, BRANCH]).toString();
    return new RegExp(`^(\\w+)\t${BRANCH}$`, "m").exec(listed)?.[1];
  }

  #commitAt(ref: string): string {
    return this.#git(["for-each-ref", "--format=%(objectname)", ref]).toString().trim();
  }

  #gitRemote(args: string[]): Buffer {
    const advice = "Every note is safe here. Check the address and the connection, then sync again.";
    return this.#git(args, "", (cause) => `The exchange with ${this.remote} failed (${cause}). ${advice}`);
  }

  #git(args: string[], input = "", explain?: (cause: string) => string): Buffer {
    const kept = Object.entries(process.env).filter(([name]) => isPassedToGit(name) || FOR_REACHING_REMOTES.test(name));
    const { success, stdout, stderr } = Bun.spawnSync({
      cmd: ["git", ...OPTIONS.flatMap((option) => ["-c", option]), "--git-dir", this.#folder, ...args],
      cwd: "/",
      env: { ...Object.fromEntries(kept), ...loopbackExceptions(), GIT_ALLOW_PROTOCOL: "file:ssh:https:http:git" },
      stdin: Buffer.from(input),
    });
    if (success) return stdout;
    const cause = clip(oneLine(stderr.toString().split("\n\n")[0] ?? ""), 400);
    const fallback = `Git failed in ${this.#folder} (${cause}). That is only a cache: delete it, then sync again.`;
    throw new UserError(withoutCredentials(explain?.(cause) ?? fallback));
  }
}
