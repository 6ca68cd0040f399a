import { basename, isAbsolute } from "node:path";
import { holdsHome } from "../../../base/paths.ts";
import { redactSecrets } from "../../../base/redact/secrets.ts";
import { checkoutOf } from "../../../knowledge/sessions/placing.ts";
import type { Store } from "../../../store/db/store.ts";
import { type Checkout, locateCheckout } from "../../../store/projects/checkout.ts";
import { ensureProject, findProject, isOnlyNamed } from "../../../store/projects/identify.ts";
import {
  ensureNamedProject,
  GLOBAL,
  type Project,
  projectByLooseName,
  projectByName,
  projectBySeq,
} from "../../../store/projects/projects.ts";
import type { Workspace } from "../../../store/projects/workspace.ts";
import type { Owner } from "../import-record.ts";
import { addAliasesIfNoPlace, projectByRemote } from "../project-aliases.ts";
import { isFolder } from "../reading/files.ts";
import { rehearse } from "./rehearse.ts";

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
  /** Set for another program's names and folders. Those of our own export are taken exactly. */
  isForeign?: boolean;
}

/** Whether another program's records go where that program had them, and not to one place of the user's choice. */
export function followsSource({ isForeign = false, global, workspace }: OwnerOptions): boolean {
  return isForeign && !global && !workspace.isChosen;
}

/** Finds each record's project, and makes it if need be. A dry run makes none. */
export class Owners {
  readonly #known = new Map<string, Destination>();

  constructor(
    private readonly store: Store,
    private readonly options: OwnerOptions,
  ) {}

  get followsSource(): boolean {
    return followsSource(this.options);
  }

  of({ global, folder, project, aliases }: Owner): Destination {
    const { isChosen } = this.options.workspace;
    if (this.options.global || (global && !isChosen)) return EVERYWHERE;
    const owner = isChosen ? {} : { folder, project, aliases };
    return this.#known.getOrInsertComputed(`${owner.folder}\0${owner.project}`, () => this.#find(owner));
  }

  #find({ folder, project, aliases = [] }: Owner): Destination {
    const { store, options } = this;
    const checkout = folder && isAbsolute(folder) && this.#checkoutAt(folder);
    if (checkout) {
      if (!options.dryRun) return ensureProject(store, checkout);
      // Finding a project also records its folder.
      return rehearse(store, () => findProject(store, checkout)) ?? this.#unmade(basename(checkout.root));
    }
    const name = project ? redactSecrets(project).text : folder && basename(folder);
    if (!name) return options.dryRun ? this.#current() : options.workspace.ensureProject();
    const known = projectBySeq(store, projectByRemote(store, aliases) ?? GLOBAL) ?? this.#named(name);
    if (options.dryRun) return known ?? this.#unmade(name);
    const found = known ?? ensureNamedProject(store, name);
    addAliasesIfNoPlace(store, found.seq, aliases);
    return found;
  }

  #named(name: string): Project | undefined {
    const { store } = this;
    if (!this.options.isForeign) return projectByName(store, name);
    return projectByLooseName(store, name, ({ seq }) => !isOnlyNamed(store, seq)) ?? projectByLooseName(store, name);
  }

  #checkoutAt(folder: string): Checkout | undefined {
    if (isFolder(folder)) return locateCheckout(folder);
    const around = this.options.isForeign ? checkoutOf(folder) : undefined;
    // A repository of dotfiles lies around every folder of the user's.
    return around && !holdsHome(around.root) ? around : undefined;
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
