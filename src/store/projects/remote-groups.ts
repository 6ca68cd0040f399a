import { type Alias, originOf } from "./aliases.ts";
import { folderOfPlace } from "./checkout.ts";

export interface Clone {
  path: string;
  remotes: Alias[];
}

/**
 * Groups the places that hold the same repository, keeping their order. Clones of one origin always do. So do a fork
 * and a clone of its upstream, but never two forks, since two apps made from one starter look the same.
 */
export function groupByRemote<Place extends Clone>(places: Place[]): Place[][] {
  const families: Place[][][] = [];
  for (const clones of groupByOrigin(places)) {
    const family = families.find((members) => members.every((other) => pulls(clones, other) || pulls(other, clones)));
    if (family) family.push(clones);
    else families.push([clones]);
  }
  return families.map((family) => places.filter((place) => family.some((clones) => clones.includes(place))));
}

/** Places with one origin, and those that were cloned from one of them by its path. */
export function groupByOrigin<Place extends Clone>(places: Place[]): Place[][] {
  const byPath = new Map(places.map((place) => [folderOfPlace(place.path), place]));
  const sourceOf = (start: Place): string => {
    const chain = new Set([start]);
    for (const place of chain) {
      const origin = folderOfPlace(originOf(place.remotes) ?? place.path);
      const parent = byPath.get(origin);
      if (!parent || parent === place) return origin;
      chain.add(parent);
    }
    // They are each other's origin.
    return [...chain].map(({ path }) => path).sort()[0] ?? start.path;
  };
  return [...Map.groupBy(places, sourceOf).values()];
}

/** Whether any of `clones` has a remote that is the origin or the path of one of `others`. */
function pulls(clones: Clone[], others: Clone[]): boolean {
  const addresses = others.flatMap(({ path, remotes }) => [path, originOf(remotes) ?? path]).map(folderOfPlace);
  return clones.some(({ remotes }) => remotes.some(({ value }) => addresses.includes(folderOfPlace(value))));
}
