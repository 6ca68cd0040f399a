import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isatty } from "node:tty";
import { isAgentsShell } from "../../../agents/caller.ts";
import type { Settings } from "../../../base/settings.ts";
import type { Checkout } from "../../../store/projects/checkout.ts";
import type { Project } from "../../../store/projects/projects.ts";
import { commandsInConfig } from "./config-approvals.ts";

/** Where a project's commands run. The commands of global notes have none, and run in the home folder. */
export interface CommandSite {
  project: Project;
  checkout: Checkout;
}

/**
 * The commands that the user lets run in one repository, as empty files named by hash. They are not in the store, so
 * that no import, sync or restored backup can bring one.
 */
export class Approvals {
  readonly #folder: string;
  readonly inConfig: unknown[];

  constructor(settings: Settings, site: CommandSite | undefined) {
    this.inConfig = commandsInConfig(settings, site?.checkout);
    // Worktrees share their approvals. Another clone does not, though it may be the same project.
    const place = site && [site.project.id, site.checkout.git?.commonDir ?? site.checkout.root];
    this.#folder = join(settings.home, "approvals", place ? Bun.SHA256.hash(JSON.stringify(place), "hex") : "global");
  }

  has(command: string): boolean {
    return this.inConfig.includes(command) || existsSync(this.#fileOf(command));
  }

  grant(command: string): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    writeFileSync(this.#fileOf(command), "", { mode: 0o600 });
  }

  /** Revokes the command's approval, or all of them if none is given. Gives how many were revoked. */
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

/** An agent may be given a terminal too, but its shell's environment gives it away. */
export function isPersonAtTerminal(): boolean {
  return isatty(0) && isatty(2) && !isAgentsShell();
}
