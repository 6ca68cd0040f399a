import { UserError } from "../base/errors.ts";
import type { Store } from "../store/db/store.ts";
import { placePathOf } from "../store/projects/checkout.ts";
import { findProject, needsSplit } from "../store/projects/identify.ts";
import { lookAtPlaces, needsSaving } from "../store/projects/places.ts";
import type { Workspace } from "../store/projects/workspace.ts";
import { setWritingPlace } from "../store/projects/written-in.ts";
import { refreshSharedNotes } from "../transfer/share/refresh.ts";

/** Updates the store with changes to the checkout's project and shared notes. Returns whether a shared note changed. */
export async function enterWorkspace(store: Store, workspace: Workspace): Promise<boolean> {
  const checkout = workspace.checkout();
  if (checkout && !store.writable && needsSplit(store, checkout)) {
    throw new UserError(
      "This checkout's remote has changed, so its memory must first be parted from another checkout's, and the store " +
        "cannot be written from here. Use Moorline's MCP tool, or run any command outside this sandbox.",
    );
  }
  const project = checkout && store.writable && findProject(store, checkout);
  if (project && lookAtPlaces(store, project.seq).some(needsSaving)) {
    (await import("../transfer/projects/regroup.ts")).regroup(store, project.seq);
  }
  const hasNewCopies = await refreshSharedNotes(store, checkout);
  setWritingPlace(store, checkout && !workspace.isChosenByName() ? placePathOf(checkout) : undefined);
  return hasNewCopies;
}
