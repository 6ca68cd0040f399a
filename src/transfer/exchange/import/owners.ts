import { basename, isAbsolute } from "node:path";
import { redactSecrets } from "../../../base/redact/secrets.ts";
import type { Store } from "../../../store/db/store.ts";
import { locateCheckout } from "../../../store/projects/checkout.ts";
import { ensureProject, findProject } from "../../../store/projects/identify.ts";
import {
  ensureNamedProject,
  GLOBAL,
  type Project,
  projectByName,
  projectBySeq,
} from "../../../store/projects/projects.ts";
import type { Workspace } from "../../../store/projects/workspace.ts";
import type { Owner } from "../import-record.ts";
import { addAliasesIfNoPlace, projectByRemote } from "../project-aliases.ts";
import { isFolder } from "../reading/files.ts";

/** The project that a record goes to, or the global scope. */
export type Destination = Pick<Project, "seq" | "name"> & { id?: string };

const EVERYWHERE: Destination = { seq: GLOBAL, name: "(global)" };

export interface OwnerOptions {
  workspace: Workspace;
  /** The project name that the user gave, so that a dry run can name a project that does not exist yet. */
  project?: string;
  /** Makes every record global. */
  global?: boolean;
  dryRun?: boolean;
}

/** Finds each record's project, and makes it if need be. A dry run makes none. */
export class Owners {
  readonly #known = new Map<string, Destination>();

  constructor(
    private readonly store: Store,
    private readonly options: OwnerOptions,
  ) {}

  of({ global, folder, project, aliases }: Owner): Destination {
    const { isChosen } = this.options.workspace;
    if (this.options.global || (global && !isChosen)) return EVERYWHERE;
    const owner = isChosen ? {} : { folder, project, aliases };
    return this.#known.getOrInsertComputed(`${owner.folder}\0${owner.project}`, () => this.#find(owner));
  }

  #find({ folder, project, aliases = [] }: Owner): Destination {
    const { store, options } = this;
    if (folder && isAbsolute(folder) && isFolder(folder)) {
      const checkout = locateCheckout(folder);
      if (!options.dryRun) return ensureProject(store, checkout);
      return findProject(store, checkout) ?? this.#unmade(basename(checkout.root));
    }
    const name = project ? redactSecrets(project).text : folder && basename(folder);
    if (!name) return options.dryRun ? this.#current() : options.workspace.ensureProject();
    const known = projectBySeq(store, projectByRemote(store, aliases) ?? GLOBAL) ?? projectByName(store, name);
    if (options.dryRun) return known ?? this.#unmade(name);
    const found = known ?? ensureNamedProject(store, name);
    addAliasesIfNoPlace(store, found.seq, aliases);
    return found;
  }

  #current(): Destination {
    const { workspace, project = "" } = this.options;
    const checkout = workspace.checkout();
    if (!checkout) return projectByName(this.store, project) ?? this.#unmade(project);
    return workspace.project() ?? this.#unmade(basename(checkout.root));
  }

  #unmade(name: string): Destination {
    return { seq: -1 - this.#known.size, id: name, name };
  }
}
