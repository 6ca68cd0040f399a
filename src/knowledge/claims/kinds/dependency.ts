import { basename, dirname, join } from "node:path";
import type { Mention } from "../anchor-context.ts";
import { tenseAt } from "../citations/tense.ts";
import type { Word } from "../citations/types.ts";
import { GRAMMAR_WORDS, sentencesOf } from "../citations/words.ts";
import type { BaseClaim } from "../claim.ts";
import { nearestFirst } from "../lookup/nearest.ts";
import { declaredIn, dependenciesNamed, manifestsOf, readManifest } from "../manifests/dependencies.ts";
import { FRESH } from "../verdict.ts";
import type { ClaimKind } from "./kind.ts";
import { onlyTarget, withoutSecretHashes } from "./targets.ts";

const PACKAGE = /^@?[A-Za-z][\w./-]{2,}$/;
/** What comes just before or after the name of a package, in a sentence about depending on it. */
const BEFORE =
  /\b(?:us(?:e[sd]?|ing)|with|via|through|on|by|(?:pulls?|brings?) in|requires?|needs?|from|is|are|and)(?: the| an?)?$/;
const AFTER =
  /^(?:crate|gem|package|library|plugin|for|handles|does|provides|as an? \w* ?dependency|is (?:an? \w* ?(?:dependency|requirement)|used|our))\b/;
const NEGATED = /\b(?:not|never|no|without|instead of|rather than)\b|n['’]t\b/;
const DENIED_BEFORE = /(?:not|n['’]t) depend on$|\bno dependency on$/;
const DENIED_AFTER = /^(?:isn['’]t|is not|is no) (?:an? )?(?:\w+ )?(?:dependency|requirement)\b/;

/** A package that the note says the project uses, with no version. It holds while a manifest declares it. */
export interface DependencyClaim extends BaseClaim {
  kind: "dependency";
  /** The note says that the project does not use it, and the claim holds while the manifest lacks it. */
  isAbsent?: boolean;
  /** The note names the package whose manifest this is. */
  isPlaced?: boolean;
}

type PackageMention = Mention & Pick<DependencyClaim, "isAbsent">;

export const dependency: ClaimKind<DependencyClaim, PackageMention> = {
  source: "text",
  isSlow: true,
  schema: ({ z }) => ({ isAbsent: z.boolean().optional(), isPlaced: z.boolean().optional() }),
  find: ({ text, isGenerated }) =>
    isGenerated
      ? []
      : [
          ...new Map(
            sentencesOf(text)
              .flatMap(packagesIn)
              .map((each) => [each.cited, each]),
          ).values(),
        ],
  async anchor({ cited, isAbsent }, { tree, note, claims }) {
    if (claims.some((claim) => claim.cited.split(" ").includes(cited))) return undefined;
    const paths = nearestFirst(await manifestsOf(tree), note);
    const [declaring] = (await declaredIn(tree, paths, cited)).keys();
    const path = isAbsent ? !declaring && paths[0] : declaring;
    if (!path) return undefined;
    // A monorepo's packages depend on one another, and a note about one of them is not about that.
    const own = `/${cited.toLowerCase()}/`;
    if ((await tree.files()).some((file) => `/${file}`.includes(own))) return undefined;
    const isPlaced = path.includes("/") && note.text.split(/[^\w-]+/).includes(basename(dirname(path)));
    return {
      kind: "dependency",
      cited,
      targets: [{ path, hash: await tree.hashOf(path) }],
      ...(isAbsent && { isAbsent }),
      ...(isPlaced && { isPlaced }),
    };
  },
  async judge(claim, tree, findMoved) {
    const { cited } = claim;
    const { path = "", hash } = onlyTarget(claim) ?? {};
    if (!path) return { status: "unchecked", reason: `${cited} was not found in the code` };
    if (hash !== undefined && hash === (await tree.hashOf(path))) return FRESH;
    const declared = tree.has(path) ? readManifest(path, (await tree.read(path))?.toString() ?? "") : [];
    if (!declared) return { status: "unchecked", reason: `${path} does not parse` };
    const isDeclared = dependenciesNamed(cited, declared).length > 0;
    if (claim.isAbsent) return isDeclared ? { status: "contradicted", reason: `${path} now has ${cited}` } : FRESH;
    if (isDeclared) return FRESH;
    if (!findMoved)
      return { status: "unchecked", reason: `${path} changed, and ${cited} is not checked yet`, isProvisional: true };
    const [moved] = (await declaredIn(tree, nearestFirst(await manifestsOf(tree), { text: "" }), cited)).keys();
    // One package's dependency is not another's, unless the workspace above them has taken it over.
    const isShared =
      moved &&
      (!tree.has(path) || join(dirname(path), "/").startsWith(dirname(moved) === "." ? "" : `${dirname(moved)}/`));
    if (isShared) return { ...FRESH, isMissing: true, movedTo: { path: moved } };
    if (moved && !claim.isPlaced)
      return { status: "unchecked", reason: `${path} no longer has ${cited}, though ${moved} does`, isMissing: true };
    return { status: "contradicted", reason: `${path} no longer has ${cited}`, isMissing: true };
  },
  describe: (claim) => `${claim.isAbsent ? "no " : ""}${claim.cited} in ${onlyTarget(claim)?.path}`,
  publish: withoutSecretHashes,
};

function packagesIn(words: Word[]): PackageMention[] {
  return words.flatMap((word, index) => {
    if (word.snippet || word.isCall || !PACKAGE.test(word.text) || GRAMMAR_WORDS.has(word.lower)) return [];
    const before = phrase(words.slice(Math.max(index - 3, 0), index));
    const after = phrase(words.slice(index + 1, index + 6));
    if (DENIED_AFTER.test(after) || DENIED_BEFORE.test(before))
      return { cited: word.text, isOptional: true, isAbsent: true };
    // With a version, it is another kind of claim.
    if (NEGATED.test(before) || /^v?\d/.test(after)) return [];
    const isMarked = word.isCode || BEFORE.test(before) || AFTER.test(after) || (index > 0 && word.text !== word.lower);
    return isMarked && tenseAt(words, index) === "present" ? { cited: word.text, isOptional: true } : [];
  });
}

function phrase(words: Word[]): string {
  return words.map(({ lower }) => lower).join(" ");
}
