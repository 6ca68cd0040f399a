import { existsSync } from "node:fs";
import { UserError } from "../../base/errors.ts";
import type { Store } from "../db/store.ts";
import { type Checkout, locateCheckout } from "./checkout.ts";
import { folderNamedBy } from "./homes.ts";
import { ensureProject, findProject } from "./identify.ts";
import { ensureNamedProject, foldersOf, type Project, projectByName, requireProject } from "./projects.ts";

/** The project that a call acts on: that of its folder, or one chosen by name or path. Looked up on first use. */
export class Workspace {
  #project: Project | undefined;
  #here: Checkout | undefined;
  /** Whether the caller named a project, rather than just being in one. */
  readonly isChosen: boolean;
  readonly #name: string | undefined;
  readonly #folder: string;

  constructor(
    private readonly store: Store,
    cwd: string,
    chosen?: string,
    /** Why `cwd` stands for no project, if it does not. */
    private readonly noProject?: string,
  ) {
    const folder = chosen && folderNamedBy(cwd, chosen);
    const isPath = folder && !projectByName(store, chosen);
    this.isChosen = Boolean(chosen);
    this.#name = isPath ? undefined : chosen || undefined;
    this.#folder = isPath ? folder : cwd;
  }

  isChosenByName(): boolean {
    return this.#name !== undefined;
  }

  /** Nothing for a folder in which nothing was stored yet. An unknown name is an error. */
  project(): Project | undefined {
    this.#project ??= this.#name ? requireProject(this.store, this.#name) : findProject(this.store, this.#located());
    return this.#project;
  }

  ensureProject(): Project {
    if (this.noProject && !this.isChosen) throw new UserError(`Nothing was saved. ${this.noProject}`);
    this.#project ??= this.#name
      ? ensureNamedProject(this.store, this.#name)
      : ensureProject(this.store, this.#located());
    return this.#project;
  }

  /** The project's files. One chosen by name may have none on this machine. */
  checkout(): Checkout | undefined {
    if (!this.#name) return this.#located();
    const project = projectByName(this.store, this.#name);
    if (!project) return undefined;
    if (findProject(this.store, this.#located())?.seq === project.seq) return this.#located();
    const folder = foldersOf(this.store, project.seq).find((path) => existsSync(path));
    return folder ? locateCheckout(folder) : undefined;
  }

  #located(): Checkout {
    this.#here ??= locateCheckout(this.#folder);
    return this.#here;
  }
}
