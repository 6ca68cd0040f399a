import { clip } from "../../../base/text.ts";
import type { BaseClaim } from "../claim.ts";
import { type Assertion, assertionsOf, textOf } from "../lines/assertions.ts";
import { hasValueBeside, type LinesClaim, type LinesMention } from "../lines/evidence.ts";
import { PRINT } from "../lines/prints.ts";
import { WRITTEN_QUANTITY } from "../lines/quantity.ts";
import { isDistinctive, TERM_TYPES, type Term } from "../lines/term.ts";
import { FRESH } from "../verdict.ts";
import type { ClaimKind, Excerpt } from "./kind.ts";
import { onlyTarget, withoutSecretHashes } from "./targets.ts";

/** Only a note's first sentences are looked for by their words alone. */
const MOST_PLAIN_SENTENCES = 3;
const QUOTED_CHARS = 100;
const SHOWN_LINES = 12;

export const lines: ClaimKind<LinesClaim, LinesMention> = {
  source: "text",
  isSlow: true,
  schema({ z, text }) {
    const print = z.string().regex(PRINT);
    const term = {
      text,
      type: z.enum(TERM_TYPES),
      weight: z.int().min(0),
      print: print.optional(),
      under: print.optional(),
      quantity: z.string().regex(WRITTEN_QUANTITY).optional(),
    };
    return {
      line: z.int().min(0),
      terms: z.array(z.object(term)).max(32),
      score: z.int().min(0),
      core: print,
      block: print,
      listing: print.optional(),
      isPlaced: z.boolean().optional(),
      isLoose: z.boolean().optional(),
      denies: z.enum(["something", "others"]).optional(),
    };
  },
  find: ({ text, isGenerated }) => (isGenerated ? [] : assertionsOf(text).flatMap(mentionsOf)),
  anchor: async (mention, context) => (await import("../lines/anchor-lines.ts")).anchorLines(mention, context),
  async judge(claim, tree, findMoved) {
    const target = onlyTarget(claim);
    if (!target) return { status: "unchecked", reason: `${claim.cited} was not found in the code` };
    if (target.hash !== undefined && target.hash === (await tree.hashOf(target.path))) return FRESH;
    const { judgeLines } = await import("../lines/judge-lines.ts");
    // It is provisional even when sure, so that the full check caches it.
    return { ...(await judgeLines(claim, target.path, tree, findMoved)), isProvisional: !findMoved };
  },
  describe(claim) {
    const target = onlyTarget(claim);
    if (!target) return claim.cited;
    const place = `${target.path}:${claim.line}`;
    return claim.terms.some(({ text }) => text === claim.cited) ? `${claim.cited} in ${place}` : place;
  },
  warning: ({ cited, targets }) =>
    targets.length > 0 ? undefined : `${cited} was not found in the code, so the note stays unchecked.`,
  isRedundant({ targets, cited, core, terms }, others) {
    if (targets.length > 0)
      return others.some(
        (other) => "watches" in other && "core" in other && other.core === core && !hasValueBeside(terms, other),
      );
    // With nothing else to check, the note is `unchecked` anyway, and needs no reason.
    return others.every((other) => other.targets.length === 0) || others.some((other) => hasTerm(other, cited));
  },
  async excerpt(claim, file, when) {
    const { whereNow } = await import("../lines/compare.ts");
    return around(file, when === "then" ? claim.line : whereNow(claim, file.target.path, file.text));
  },
  publish: withoutSecretHashes,
};

function hasTerm(claim: BaseClaim, cited: string): boolean {
  const isFound = ({ text, type }: Term): boolean =>
    text === cited && (type === "subcommand" || claim.kind === "absence");
  return "terms" in claim && (claim.terms as Term[]).some(isFound);
}

/** One for each literal, the most telling first, and one for the sentence as a whole. */
function mentionsOf(assertion: Assertion, index: number): LinesMention[] {
  const literals = assertion.terms
    .filter((term) => term.isRequired || isDistinctive(term))
    .sort((a, b) => Number(isDistinctive(b)) - Number(isDistinctive(a)))
    .map((pivot) => ({ cited: pivot.text, assertion, pivot, isOptional: !pivot.isRequired }));
  if (assertion.isOpinion || index >= MOST_PLAIN_SENTENCES) return literals;
  const cited = `"${clip(textOf(assertion), QUOTED_CHARS)}"`;
  return [...literals, { cited, assertion, isOptional: true }];
}

function around({ target, text }: Excerpt, line: number): Excerpt {
  const firstLine = Math.max(line - SHOWN_LINES, 1);
  const shown = text
    .replace(/\n$/, "")
    .split("\n")
    .slice(firstLine - 1, line + SHOWN_LINES);
  return { target, text: text && `${shown.join("\n")}\n`, firstLine };
}
