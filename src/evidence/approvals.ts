import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Checkout } from "../project/checkout.ts";
import type { Project } from "../project/projects.ts";

/** Where a project's commands run. Those of global notes have no site. */
export interface Site {
  project: Project;
  checkout: Checkout;
}

/**
 * The commands that the user lets run in one repository, as empty files named by hash. They are not in the store, so
 * that no import, sync or restored backup can bring one.
 */
export class Approvals {
  readonly #folder: string;

  constructor(home: string, site: Site | undefined) {
    // Worktrees share their approvals. Another clone does not, though it may be the same project.
    const place = site && [site.project.id, site.checkout.git?.commonDir ?? site.checkout.root];
    this.#folder = join(home, "approvals", place ? Bun.SHA256.hash(JSON.stringify(place), "hex") : "global");
  }

  has(command: string): boolean {
    return existsSync(this.#fileOf(command));
  }

  grant(command: string): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    writeFileSync(this.#fileOf(command), "", { mode: 0o600 });
  }

  /** Gives how many were revoked: that of the command, or without one, all. */
  revoke(command?: string): number {
    const all = existsSync(this.#folder) ? readdirSync(this.#folder).map((name) => join(this.#folder, name)) : [];
    const files = all.filter((file) => command === undefined || file === this.#fileOf(command));
    for (const file of files) rmSync(file);
    return files.length;
  }

  #fileOf(command: string): string {
    return join(this.#folder, Bun.SHA256.hash(command, "hex"));
  }
}
