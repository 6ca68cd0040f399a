// Read-only git queries that check the commits which agents name. The agents make all commits themselves.
import { existsSync } from "node:fs";
import { UserError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { quoted } from "../../base/text.ts";
import type { Store } from "../../store/db/store.ts";
import { git, gitLines } from "../../store/projects/git.ts";
import { foldersOf } from "../../store/projects/projects.ts";
import type { Collaboration } from "./records.ts";

const COMMIT_ID = /^[0-9a-f]{7,64}$/i;

export class Repository {
  constructor(private readonly folder: string) {
    if (git(folder, ["rev-parse", "--git-dir"]) === undefined) {
      throw new UserError(`Git cannot read a repository at ${folder}. A collaboration needs one, and git on the PATH.`);
    }
  }

  /** Worktrees share their branches, so the main one will do once the collaboration's own is removed. */
  static of(store: Store, { root, project }: Collaboration): Repository {
    return new Repository([root, ...foldersOf(store, project)].find((folder) => existsSync(folder)) ?? root);
  }

  branch(name: string): { tip: string; worktree: string | undefined } {
    const ref = `refs/heads/${name}`;
    const [, tip, worktree] =
      gitLines(this.folder, ["for-each-ref", "--format=%(refname)%00%(objectname)%00%(worktreepath)", ref])
        .map((line) => line.split("\0"))
        .find(([found]) => found === ref) ?? [];
    if (tip) return { tip, worktree: worktree || undefined };
    throw new UserError(`The repository has no branch ${quoted(name)} with a commit on it. Create it first.`);
  }

  /** The commit id for any revision that git knows, such as `main`. */
  resolve(revision: string): string {
    const id = this.#commitAt(revision);
    if (id) return id;
    throw new UserError(`Git finds no commit ${quoted(revision)} in ${this.folder}.`);
  }

  /** The whole id of the branch's last commit, if that is what `given` names. */
  requireTip(branch: string, given: string): string {
    if (!COMMIT_ID.test(given)) throw new UserError(`${quoted(given)} is not a commit id of 7 to 64 hex digits.`);
    const id = this.resolve(given);
    const { tip } = this.branch(branch);
    if (id === tip) return id;
    throw new UserError(`${shortId(id)} is not the last commit of ${branch}, which is at ${shortId(tip)}.`);
  }

  /** The number of commits from `base` to `head`, or undefined if `head` does not descend from `base`. */
  commitsBetween(base: string, head: string): number | undefined {
    const counts = git(this.folder, ["rev-list", "--count", "--left-right", `${base}...${head}`, "--"]);
    if (counts === undefined) {
      throw new UserError(`Git failed to compare ${shortId(base)} with ${shortId(head)}. Check the repository.`);
    }
    const [lost, added] = counts.split("\t").map(Number);
    return lost === 0 ? added : undefined;
  }

  /** The merge base of `head` and `from`, which defaults to the repository's main branch. */
  forkPoint(head: string, from?: string): string {
    const trunks = ["refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master"];
    const others = from ? [this.resolve(from)] : trunks.flatMap((trunk) => this.#commitAt(trunk) ?? []);
    if (others.length === 0) throw new UserError("There is no main branch to compare with. Give the base.");
    const base = git(this.folder, ["merge-base", head, ...others])?.trim();
    if (base) return base;
    throw new UserError(`${shortId(head)} shares no history with ${quoted(from ?? "the main branch")}. Give a base.`);
  }

  #commitAt(revision: string): string | undefined {
    const id = git(this.folder, ["rev-parse", "--verify", "--end-of-options", `${revision}^{commit}`])?.trim();
    return id && COMMIT_ID.test(id) ? id : undefined;
  }
}
