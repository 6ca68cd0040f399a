// What the kinds of claim have in common when they judge, describe and publish their targets.
import { skipReasonByName } from "../../code/file-rules.ts";
import type { FindMoved } from "../anchor-context.ts";
import { type BaseClaim, lastPart, type Target } from "../claim.ts";
import type { Tree } from "../tree.ts";
import { type Finding, FRESH, hasFailed } from "../verdict.ts";

/** A mention that could mean more things than this is recorded with no target. */
export const MOST_TARGETS = 8;

/**
 * Calls `judgeOne` for each target whose path still exists. A note with several targets may mean any one of them, so
 * the claim is `unchecked` unless they agree.
 */
export async function judgeTargets(
  { cited, targets }: BaseClaim,
  tree: Tree,
  findMoved: FindMoved | undefined,
  judgeOne: (target: Target) => Finding | Promise<Finding>,
  judgeGone = (target: Target): Promise<Finding> => judgeMissing(target, findMoved),
): Promise<Finding> {
  const findings: Finding[] = [];
  for (const target of targets) {
    findings.push(await (tree.has(target.path) ? judgeOne(target) : judgeGone(target)));
  }
  const [first] = findings;
  if (!first) return { status: "unchecked", reason: `${cited} could not be tied to one place in the code` };
  const flags = {
    isProvisional: findings.some(({ isProvisional }) => isProvisional),
    isMissing: findings.some(({ isMissing }) => isMissing),
  };
  if (findings.every(({ status }) => status === first.status)) return { ...first, ...flags };
  const stale = findings.find(({ status }) => status === "stale");
  if (stale && findings.every(hasFailed)) return { ...stale, ...flags };
  const reason = findings.find(({ status }) => status !== "fresh")?.reason;
  return { status: "unchecked", reason: `${cited} could mean ${findings.length} things, and ${reason}`, ...flags };
}

/** Fresh while the target's file has the same bytes. Otherwise `judgeChanged` is given the new ones. */
export async function judgeContent(
  { path, hash }: Target,
  tree: Tree,
  judgeChanged: (bytes: Buffer) => Finding | Promise<Finding>,
): Promise<Finding> {
  if (hash !== undefined && hash === (await tree.hashOf(path))) return FRESH;
  const bytes = await tree.read(path);
  if (!bytes || hash === undefined) return { status: "unchecked", reason: `${path} cannot be compared` };
  return judgeChanged(bytes);
}

/** Stale if the target is found elsewhere, and contradicted if not. */
export async function judgeMissing(target: Target, findMoved: FindMoved | undefined): Promise<Finding> {
  const { path, symbol, form, logic } = target;
  const movedTo = await findMoved?.(target);
  if (!movedTo) {
    const reason = symbol ? `${symbol} is gone from ${path}` : `${path} is gone`;
    return { status: "contradicted", reason, isMissing: true, isProvisional: !findMoved };
  }
  if (symbol && movedTo.symbol && lastPart(symbol) !== lastPart(movedTo.symbol)) {
    return {
      status: "stale",
      reason: `${symbol} in ${path} was renamed to ${movedTo.symbol}`,
      isMissing: true,
      movedTo,
    };
  }
  const isSame = movedTo.form === form || (logic && movedTo.logic === logic);
  const where = movedTo.symbol === symbol ? movedTo.path : `${movedTo.symbol} in ${movedTo.path}`;
  const reason = symbol
    ? `${symbol} moved from ${path} to ${where}${isSame ? "" : " and changed"}`
    : `${path} moved to ${where}`;
  return { status: "stale", reason, isMissing: true, movedTo };
}

/** The claim's target, if it has exactly one. */
export function onlyTarget({ targets }: BaseClaim): Target | undefined {
  return targets.length === 1 ? targets[0] : undefined;
}

export function ambiguityWarning(claim: BaseClaim): string | undefined {
  if (claim.invented || onlyTarget(claim)) return undefined;
  return `${claim.cited} could mean several things. Name its file, so that it can be checked.`;
}

/** Leaves only the path of a secret file, since a short secret could be guessed from the file's hash. */
export function withoutSecretHashes<Own extends BaseClaim>(claim: Own): Own {
  const targets = claim.targets.map((target) => (isSecretFile(target.path) ? { path: target.path } : target));
  return { ...claim, targets };
}

export function isSecretFile(path: string): boolean {
  return skipReasonByName(path) === "secret";
}
