import type { BaseClaim } from "../claim.ts";
import { targetAt } from "../lookup/sketch.ts";
import { FRESH } from "../verdict.ts";
import type { ClaimKind } from "./kind.ts";
import {
  ambiguityWarning,
  judgeMissing,
  judgeTargets,
  MOST_TARGETS,
  onlyTarget,
  withoutSecretHashes,
} from "./targets.ts";

/** A file or folder that the text names. It holds while the path exists, whatever is in it. */
export interface PathClaim extends BaseClaim {
  kind: "path";
}

export const path: ClaimKind<PathClaim> = {
  source: "text",
  schema: () => ({}),
  find: ({ citations }) => citations.flatMap((each) => (each.kind === "path" ? { cited: each.path } : [])),
  async anchor({ cited }, { tree, places, claims }) {
    const candidates = places.get(cited) ?? [];
    // Of several files with the cited name, the note means the one that holds a symbol that it cites.
    const withSymbol = candidates.filter((candidate) =>
      claims.some(({ targets }) => targets.some((target) => target.symbol && target.path === candidate)),
    );
    const meant = withSymbol.length > 0 ? withSymbol : candidates;
    const targets = await Promise.all(meant.slice(0, MOST_TARGETS + 1).map((each) => targetAt(tree, each)));
    return targets.length > 0 ? { kind: "path", cited, targets } : undefined;
  },
  judge: (claim, tree, findMoved) =>
    judgeTargets(
      claim,
      tree,
      findMoved,
      () => FRESH,
      async (target) => {
        // A name that many files share stands for a kind of file, wherever those are.
        const finding = await judgeMissing(target, findMoved);
        const isStillNamed = claim.targets.length > 1 && finding.movedTo?.path.endsWith(`/${claim.cited}`);
        return isStillNamed ? { ...finding, ...FRESH, reason: undefined } : finding;
      },
    ),
  relocate: async (claim, movedTo, tree) => ({ ...claim, targets: [await targetAt(tree, movedTo.path)] }),
  describe: (claim) => onlyTarget(claim)?.path ?? claim.cited,
  warning: ambiguityWarning,
  // "backoff in src/retry.ts" names its file already.
  isImplied: ({ targets }, others) =>
    others.some((other) => other.kind !== "path" && onlyTarget(other)?.path === targets[0]?.path),
  publish: withoutSecretHashes,
};
