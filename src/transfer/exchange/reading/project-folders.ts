import { basename, isAbsolute } from "node:path";
import { holdsHome } from "../../../base/paths.ts";
import { checkoutOf } from "../../../knowledge/sessions/placing.ts";
import { type Checkout, placePathOf } from "../../../store/projects/checkout.ts";
import { nameOfPlace } from "../../../store/projects/identify.ts";
import { looseName } from "../../../store/projects/projects.ts";
import { isFolder } from "./files.ts";

/** Finds the folder of a project that a source only names, from the folders that its conversations were held in. */
export class ProjectFolders {
  readonly #checkouts = new Map<string, Checkout | undefined>();
  readonly #bySession = new Map<string, string>();
  readonly #byProject = new Map<string, string>();
  readonly #guesses = new Map<string, string>();
  readonly #namesInPlainFolder = new Map<string, Set<string>>();

  /** Takes a folder only if its checkout has the project's name, since an agent also works in other repositories. */
  learn(project: string | undefined, session: string | undefined, folder: string | undefined): void {
    const checkout = this.#checkoutOf(folder);
    if (!project || !checkout) return;
    const name = looseName(project);
    if (![nameOfPlace(placePathOf(checkout)), basename(checkout.root)].map(looseName).includes(name)) return;
    this.#bySession.set(`${name}\0${session}`, checkout.root);
    this.#byProject.set(name, checkout.root);
  }

  /** A folder of any name, for a project that `learn` finds none for. */
  guess(project: string | undefined, folder: string | undefined): void {
    const checkout = this.#checkoutOf(folder);
    if (!project || !folder || !checkout || !isFolder(folder) || holdsHome(checkout.root)) return;
    this.#guesses.set(looseName(project), checkout.root);
    if (!checkout.git) this.#namesInPlainFolder.getOrInsert(checkout.root, new Set()).add(looseName(project));
  }

  /** The conversation's own folder comes first, as two unrelated folders may share a name. */
  of(project: string, session: string | undefined): string | undefined {
    const name = looseName(project);
    return this.#bySession.get(`${name}\0${session}`) ?? this.#byProject.get(name) ?? this.#guessed(name);
  }

  /** A repository may go by several names. A plain folder that does, such as `~/code`, holds several projects. */
  #guessed(name: string): string | undefined {
    const root = this.#guesses.get(name);
    return root && (this.#namesInPlainFolder.get(root)?.size ?? 0) < 2 ? root : undefined;
  }

  #checkoutOf(folder: string | undefined): Checkout | undefined {
    return folder && isAbsolute(folder) ? this.#checkouts.getOrInsertComputed(folder, checkoutOf) : undefined;
  }
}
