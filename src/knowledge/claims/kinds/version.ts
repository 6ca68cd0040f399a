import type { Mention } from "../anchor-context.ts";
import { nameOf } from "../citations/present.ts";
import type { VersionCitation } from "../citations/types.ts";
import { sentencesOf } from "../citations/words.ts";
import type { BaseClaim } from "../claim.ts";
import { nearestFirst } from "../lookup/nearest.ts";
import { declaredIn, dependenciesNamed, manifestsOf, readManifest } from "../manifests/dependencies.ts";
import { floorAgrees, isExact, versionAgrees } from "../manifests/versions.ts";
import { type Finding, FRESH } from "../verdict.ts";
import type { ClaimKind } from "./kind.ts";
import { judgeContent, judgeTargets, onlyTarget, withoutSecretHashes } from "./targets.ts";

/** A sentence about one of these gives the version that is set there, and not the manifest's. */
const ELSEWHERE = /^(?:ci|workflows?|jobs?|matrix|pipelines?|docker(?:file)?|images?|containers?|mise|asdf|nvm)$/;
const LOWER_BOUND = /^(?:minimum|min|msrv|least|oldest|lowest|floor)$/;
const PIN = /^(?:pin(?:s|ned)?|locked|exact(?:ly)?)$/;

/** A dependency's version, such as "React 18". Its targets are manifests, and it holds while their range allows it. */
export interface VersionClaim extends BaseClaim {
  kind: "version";
  name: string;
  version: string;
  /** The version is a lower bound, as in "React 18+". */
  atLeast?: boolean;
  /** The version is the lowest that the manifest allows, and the note says so. */
  isFloor?: boolean;
  /** The manifest allows one release alone, and the note says so. */
  isPinned?: boolean;
}

export const version: ClaimKind<VersionClaim, Mention & { citation: VersionCitation }> = {
  source: "text",
  isSlow: true,
  schema: ({ z, text }) => ({
    name: text,
    version: text,
    atLeast: z.boolean().optional(),
    isFloor: z.boolean().optional(),
    isPinned: z.boolean().optional(),
  }),
  find: ({ citations }) =>
    citations.flatMap((citation) => (citation.kind === "version" ? { cited: nameOf(citation), citation } : [])),
  async anchor({ cited, citation }, { tree, note }) {
    const { name, version } = citation;
    const sentence = sentencesOf(note.text).find((words) => words.some(({ text }) => text === citation.text));
    if (sentence?.some(({ lower }) => ELSEWHERE.test(lower))) return undefined;
    const manifests = nearestFirst(await manifestsOf(tree), note);
    for (const [path, rows] of await declaredIn(tree, manifests, name)) {
      if (!rows.some((row) => versionAgrees(citation, row))) continue;
      const targets = [{ path, hash: await tree.hashOf(path) }];
      const isFloor = rows.some((row) => floorAgrees(version, row));
      // A range that merely allows the version, as ">=3.9" does 3.12, does not bear it out.
      if (!isFloor && !citation.atLeast && rows.every(({ range }) => /^\s*>/.test(range))) continue;
      const isBound = citation.atLeast || sentence?.some(({ lower }) => LOWER_BOUND.test(lower));
      const bound = isBound && isFloor ? { isFloor } : { atLeast: citation.atLeast };
      const isPinned = rows.some(isExact) && sentence?.some(({ lower }) => PIN.test(lower));
      return { kind: "version", cited, targets, name, version, ...bound, ...(isPinned && { isPinned }) };
    }
    return undefined;
  },
  judge: (claim, tree, findMoved) =>
    judgeTargets(claim, tree, findMoved, (target) =>
      judgeContent(target, tree, (bytes) => judgeManifest(claim, target.path, bytes)),
    ),
  // It needs no `relocate`: a version that agrees with a moved manifest is found there by `anchor`.
  describe(claim) {
    const target = onlyTarget(claim);
    return target ? `${claim.cited} in ${target.path}` : claim.cited;
  },
  publish: withoutSecretHashes,
};

function judgeManifest(claim: VersionClaim, path: string, bytes: Buffer): Finding {
  const { name, version } = claim;
  const declared = readManifest(path, bytes.toString());
  if (!declared) return { status: "unchecked", reason: `${path} does not parse` };
  const rows = dependenciesNamed(name, declared);
  if (rows.length === 0) return { status: "contradicted", reason: `${path} no longer has ${name}` };
  const answers = rows.map(
    (row) =>
      versionAgrees(claim, row) && (!claim.isFloor || floorAgrees(version, row)) && (!claim.isPinned || isExact(row)),
  );
  if (answers.includes(true)) return FRESH;
  if (answers.includes(undefined)) return { status: "unchecked", reason: `${path} names no version of ${name}` };
  return { status: "contradicted", reason: `${rows[0]?.name} in ${path} is now ${rows[0]?.range}, was ${version}` };
}
