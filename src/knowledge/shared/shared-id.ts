import { derivedId } from "../../base/ids.ts";
import type { Entry } from "../../store/entries/entry.ts";

/** The id that a note has among the team. It is the same on each of the user's machines, and hides the private one. */
export function sharedIdOf({ id, shared }: Pick<Entry, "id" | "shared">): string {
  return shared ?? derivedId("shared", id);
}
