import { readdirSync } from "node:fs";
import { nameOf } from "../citations/present.ts";
import type { VersionCitation } from "../citations/types.ts";
import type { BaseClaim, Target } from "../claim.ts";
import { dependenciesNamed, isManifest, readManifest } from "../manifests/dependencies.ts";
import { versionAgrees } from "../manifests/versions.ts";
import type { Finding } from "../verdict.ts";
import type { ClaimKind, Mention } from "./kind.ts";
import { FRESH, judgeContent, judgeTargets, onlyTarget, withoutSecretHashes } from "./targets.ts";

const MOST_MANIFESTS = 100;

/** A dependency's version, such as "React 18". Its targets are manifests, and it holds while their range allows it. */
export interface VersionClaim extends BaseClaim {
  kind: "version";
  name: string;
  version: string;
  /** The version is a lower bound, as in "React 18+". */
  atLeast?: boolean;
}

export const version: ClaimKind<VersionClaim, Mention & { citation: VersionCitation }> = {
  source: "text",
  isSlow: true,
  schema: ({ z, text }) => ({ name: text, version: text, atLeast: z.boolean().optional() }),
  find: ({ citations }) =>
    citations.flatMap((citation) => (citation.kind === "version" ? { cited: nameOf(citation), citation } : [])),
  async anchor({ cited, citation }, { tree }) {
    const { name, version, atLeast, marking } = citation;
    // "Retry 3" has the shape of a version too, and is not worth listing the whole tree for.
    const paths = marking === "weak" && !tree.commit ? readdirSync(tree.checkout.root) : await tree.files();
    const manifests = paths.filter(isManifest).sort((a, b) => a.length - b.length);
    const targets: Target[] = [];
    for (const path of manifests.slice(0, MOST_MANIFESTS)) {
      const declared = readManifest(path, (await tree.read(path))?.toString() ?? "") ?? [];
      if (dependenciesNamed(name, declared).some((row) => versionAgrees(citation, row))) {
        targets.push({ path, hash: await tree.hashOf(path) });
      }
    }
    return targets.length > 0 ? { kind: "version", cited, targets, name, version, atLeast } : undefined;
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
  const answers = rows.map((row) => versionAgrees(claim, row));
  if (answers.includes(true)) return FRESH;
  if (answers.includes(undefined)) return { status: "unchecked", reason: `${path} names no version of ${name}` };
  return { status: "contradicted", reason: `${path} has ${rows[0]?.name} ${rows[0]?.range}, not ${version}` };
}
