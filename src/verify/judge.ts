import { count } from "../base/text.ts";
import { addedTo } from "./area.ts";
import { type AreaClaim, type Claim, lastPart, type Target, type VersionClaim } from "./claims.ts";
import { dependenciesNamed, readManifest, versionAgrees } from "./manifests.ts";
import { definitionsIn, formOf, type Parser } from "./parsing.ts";
import type { Tree } from "./tree.ts";
import { type Finding, hasFailed } from "./verdict.ts";

/** What takes more than stat and hash. Without it, a finding that needed it is provisional. */
export interface Means {
  parse: Parser;
  /** Where something that left its place has gone. */
  follow(target: Target): Promise<Target | undefined>;
}

const FRESH: Finding = { status: "fresh" };
const NAMED_FILES = 3;

/** A claim with several targets is settled only if they agree, since the note may mean any one of them. */
export async function judge(claim: Claim, tree: Tree, means?: Means): Promise<Finding> {
  if (claim.kind === "area") return judgeArea(claim, tree, means);
  const findings: Finding[] = [];
  for (const target of claim.targets) findings.push(await judgeTarget(claim, target, tree, means));
  const [first] = findings;
  if (!first) return { status: "unchecked", reason: `${claim.cited} could not be tied to one place in the code` };
  const flags = {
    isProvisional: findings.some(({ isProvisional }) => isProvisional),
    isMissing: findings.some(({ isMissing }) => isMissing),
  };
  if (findings.every(({ status }) => status === first.status)) return { ...first, ...flags };
  const stale = findings.find(({ status }) => status === "stale");
  if (stale && findings.every(hasFailed)) return { ...stale, ...flags };
  const doubt = findings.find(({ status }) => status !== "fresh")?.reason;
  return { status: "unchecked", reason: `${claim.cited} could mean ${findings.length} things, and ${doubt}`, ...flags };
}

async function judgeTarget(claim: Claim, target: Target, tree: Tree, means?: Means): Promise<Finding> {
  const { path } = target;
  if (!tree.has(path)) return missing(target, means);
  if (claim.kind === "path" || (claim.kind === "file" && tree.isFolder(path) && !target.hash)) return FRESH;
  const hash = await tree.hashOf(path);
  if (hash !== undefined && hash === target.hash) return FRESH;
  const bytes = await tree.read(path);
  if (!bytes || target.hash === undefined) return { status: "unchecked", reason: `${path} cannot be compared` };
  if (claim.kind === "version") return judgeVersion(claim, path, bytes);
  if (claim.kind === "symbol") return judgeSymbol(target, bytes, tree, means);
  const isReformatted = means && target.form && target.form === (await formOf(means.parse, path, bytes));
  return isReformatted ? FRESH : { status: "stale", reason: `${path} changed`, isProvisional: !means };
}

async function judgeSymbol(target: Target, bytes: Buffer, tree: Tree, means?: Means): Promise<Finding> {
  const { path, symbol = "", form } = target;
  if (!bytes.includes(lastPart(symbol))) return missing(target, means);
  if (!means) {
    return {
      status: "unchecked",
      reason: `${path} changed, and ${symbol} in it is not checked yet`,
      isProvisional: true,
    };
  }
  const { definitions, hasErrors } = await definitionsIn(tree, means.parse, path, lastPart(symbol));
  const now = definitions.find((each) => each.symbol === symbol);
  if (now && now.form === form) return FRESH;
  if (hasErrors)
    return { status: "unchecked", reason: `${path} changed and does not parse, so ${symbol} may have too` };
  return now ? { status: "stale", reason: `${symbol} in ${path} changed` } : missing(target, means);
}

async function missing(target: Target, means?: Means): Promise<Finding> {
  const { path, symbol, form } = target;
  const movedTo = await means?.follow(target);
  if (!movedTo) {
    const reason = symbol ? `${symbol} is gone from ${path}` : `${path} is gone`;
    return { status: "contradicted", reason, isMissing: true, isProvisional: !means };
  }
  const where = movedTo.symbol === symbol ? movedTo.path : `${movedTo.symbol} in ${movedTo.path}`;
  const reason = symbol
    ? `${symbol} moved from ${path} to ${where}${movedTo.form === form ? "" : " and changed"}`
    : `${path} moved to ${where}`;
  return { status: "stale", reason, isMissing: true, movedTo };
}

function judgeVersion(claim: VersionClaim, path: string, bytes: Buffer): Finding {
  const { name, version } = claim;
  const declared = readManifest(path, bytes.toString());
  if (!declared) return { status: "unchecked", reason: `${path} does not parse` };
  const rows = dependenciesNamed(name, declared);
  if (rows.length === 0) return { status: "contradicted", reason: `${path} no longer has ${name}` };
  const answers = rows.map((row) => versionAgrees(claim, row));
  if (answers.includes(true)) return FRESH;
  if (answers.includes(undefined)) return { status: "unchecked", reason: `${path} names no version of ${name}` };
  return { status: "contradicted", reason: `${path} has ${name} ${rows[0]?.range}, not ${version}` };
}

async function judgeArea(claim: AreaClaim, tree: Tree, means?: Means): Promise<Finding> {
  if (!means) return { status: "unchecked", reason: "new files in its area are not checked yet", isProvisional: true };
  const added = await addedTo(tree, claim);
  if (added.length === 0) return FRESH;
  return { status: "stale", reason: `${count(added.length, "new file")}: ${added.slice(0, NAMED_FILES).join(", ")}` };
}
