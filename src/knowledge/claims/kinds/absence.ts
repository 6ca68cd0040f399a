import { listed } from "../../../base/text.ts";
import type { Mention } from "../anchor-context.ts";
import type { BaseClaim, Target } from "../claim.ts";
import { type Assertion, assertionsOf } from "../lines/assertions.ts";
import { readCandidates } from "../lines/candidates.ts";
import { isLines } from "../lines/evidence.ts";
import { scopesOf } from "../lines/scopes.ts";
import { matcherOf, TERM_TYPES, type Term } from "../lines/term.ts";
import { definitionAt, extentOf } from "../lookup/definitions.ts";
import type { Tree } from "../tree.ts";
import { FRESH } from "../verdict.ts";
import type { ClaimKind } from "./kind.ts";
import { onlyTarget, withoutSecretHashes } from "./targets.ts";

/** What the note says that a symbol or a file does not have. It holds while those words stay out of its code. */
export interface AbsenceClaim extends BaseClaim {
  kind: "absence";
  terms: Term[];
}

export const absence: ClaimKind<AbsenceClaim, Mention & { assertion: Assertion }> = {
  source: "text",
  isSlow: true,
  schema: ({ z, text }) => ({ terms: z.array(z.object({ text, type: z.enum(TERM_TYPES) })).max(8) }),
  find: ({ text, isGenerated }) =>
    (isGenerated ? [] : assertionsOf(text))
      .filter(({ denied, isOpinion }) => denied.length > 0 && !isOpinion)
      .map((assertion) => ({
        cited: `no ${assertion.denied.map((term) => term.text).join(" ")}`,
        assertion,
        isOptional: true,
      })),
  async anchor({ cited, assertion }, context) {
    const { tree, claims } = context;
    const [named, another] = await scopesOf(assertion, context);
    const place: Target | undefined =
      named && !another
        ? named
        : claims.filter(isLines).findLast((claim) => claim.targets[0] && !claim.isLoose)?.targets[0];
    if (!place || claims.some((claim) => "isAbsent" in claim)) return undefined;
    const target = { path: place.path, hash: await tree.hashOf(place.path), symbol: place.symbol };
    const present = await termsIn(target, assertion.denied, tree);
    const terms = assertion.denied.filter((term) => present && !present.includes(term));
    return terms.length > 0 ? { kind: "absence", cited, targets: [target], terms } : undefined;
  },
  async judge(claim, tree, findMoved) {
    const target = onlyTarget(claim);
    // The claim that led to the place tells when it is gone.
    if (!target || !tree.has(target.path) || target.hash === (await tree.hashOf(target.path))) return FRESH;
    if (target.symbol && !findMoved) {
      return {
        status: "unchecked",
        reason: `${target.path} changed, and ${target.symbol} in it is not checked yet`,
        isProvisional: true,
      };
    }
    const present = (await termsIn(target, claim.terms, tree)) ?? [];
    if (present.length === 0) return FRESH;
    return {
      status: "stale",
      reason: `${nameOf(target)} now has ${listed(
        present.map(({ text }) => text),
        "and",
      )}`,
    };
  },
  describe: ({ cited, targets: [target] }) => (target ? `${cited} in ${nameOf(target)}` : cited),
  publish: withoutSecretHashes,
};

function nameOf({ path, symbol }: Target): string {
  return symbol ? `${symbol} in ${path}` : path;
}

/** The terms that the target's code has. Nothing if it cannot be read. */
async function termsIn(target: Target, terms: Term[], tree: Tree): Promise<Term[] | undefined> {
  const [file] = await readCandidates(tree, [target.path]);
  const definition = target.symbol ? await definitionAt(tree, target) : undefined;
  if (!file || (target.symbol && !definition)) return undefined;
  const [first, last] = definition ? extentOf(definition) : [1, Infinity];
  const lines = file.lines().slice(first - 1, last);
  return terms.filter((term) => {
    const { pattern } = matcherOf(term);
    return lines.some(({ code }) => pattern.test(code));
  });
}
