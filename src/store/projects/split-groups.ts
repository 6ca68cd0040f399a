// Decides which places of a project no longer hold the same repository. src/transfer/projects/regroup.ts splits them
// off.
import { hasNewRemotes, MISSING, type Place } from "./places.ts";
import { groupByRemote } from "./remote-groups.ts";

/**
 * The groups of places that must each become a project of their own. The group with the oldest place stays. Only places
 * with the same `kin`, which a shared remote once joined, are compared, so what the user merged stays merged.
 */
export function leavingGroups(places: Place[]): Place[][] {
  const cameBack = ({ row, exists }: Place): boolean => exists && row.stamp === MISSING;
  if (!places.some((place) => hasNewRemotes(place) || cameBack(place))) return [];
  const groups = groupByRemote(places.filter(isInUse));
  const seenKin = new Set<number>();
  const leaving = groups.filter((group) => {
    const isSecond = group.some(({ kin }) => seenKin.has(kin));
    for (const { kin } of group) seenKin.add(kin);
    return isSecond;
  });
  return leaving.map((group) => withDeletedClones(group, places));
}

/** The project's places that share a remote with `place`. */
export function groupAround(place: Place, places: Place[]): Place[] {
  const groups = groupByRemote(places.filter((each) => each.exists || each === place));
  return groups.find((group) => group.includes(place)) ?? [place];
}

/**
 * Whether a place is grouped by its own remotes. One that was just found missing is, since it may have been another
 * app. A clone that was already known to be deleted is not, so its notes follow the other clones if they move to
 * another host.
 */
function isInUse({ row, exists }: Place): boolean {
  return exists || (row.stamp !== MISSING && row.remotes !== null);
}

function withDeletedClones(group: Place[], places: Place[]): Place[] {
  const deleted = places.filter((place) => !isInUse(place));
  return groupByRemote([...group, ...deleted])[0] ?? group;
}
