import { existsSync } from "node:fs";
import type { Store } from "../../store/db/store.ts";
import { type Checkout, locateCheckout } from "../../store/projects/checkout.ts";
import { findProject } from "../../store/projects/identify.ts";
import { foldersOf } from "../../store/projects/projects.ts";

/** A folder on this machine that still holds the project. Finding one may run git. */
export function checkoutOfProject(store: Store, project: number): Checkout | undefined {
  return foldersOf(store, project)
    .filter((folder) => existsSync(`${folder}/`))
    .map(locateCheckout)
    .find((checkout) => findProject(store, checkout)?.seq === project);
}
