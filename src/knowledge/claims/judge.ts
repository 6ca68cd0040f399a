import { count } from "../../base/text.ts";
import { type AreaClaim, type Claim, lastPart, type Target, type VersionClaim } from "./anchors.ts";
import { addedTo } from "./kinds/area.ts";
import { definitionsIn, formOf } from "./lookup/definitions.ts";
import { dependenciesNamed, readManifest } from "./manifests/dependencies.ts";
import { versionAgrees } from "./manifests/versions.ts";
import type { Tree } from "./tree.ts";
import { type Finding, hasFailed } from "./verdict.ts";

/** Finds where something that left its place has gone. Without one, judging keeps to stat and hash. */
export type Follow = (target: Target) => Promise<Target | undefined>;

export const NOWHERE: Follow = async () => undefined;

const FRESH: Finding = { status: "fresh" };
const NAMED_FILES = 3;

/** A claim with several targets is settled only if they agree, since the note may mean any one of them. */
export async function judge(claim: Claim, tree: Tree, follow?: Follow): Promise<Finding> {
  if (claim.invented) return { status: "contradicted", reason: `${claim.cited} was made up by the model` };
  if (claim.kind === "area") return judgeArea(claim, tree, follow);
  const findings: Finding[] = [];
  for (const target of claim.targets) findings.push(await judgeTarget(claim, target, tree, follow));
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

async function judgeTarget(claim: Claim, target: Target, tree: Tree, follow?: Follow): Promise<Finding> {
  const { path } = target;
  if (!tree.has(path)) return missing(target, follow);
  if (claim.kind === "path" || (claim.kind === "file" && tree.isFolder(path) && !target.hash)) return FRESH;
  const hash = await tree.hashOf(path);
  if (hash !== undefined && hash === target.hash) return FRESH;
  const bytes = await tree.read(path);
  if (!bytes || target.hash === undefined) return { status: "unchecked", reason: `${path} cannot be compared` };
  if (claim.kind === "version") return judgeVersion(claim, path, bytes);
  if (claim.kind === "symbol") return judgeSymbol(target, bytes, tree, follow);
  return target.form === formOf(bytes) ? FRESH : { status: "stale", reason: `${path} changed` };
}

async function judgeSymbol(target: Target, bytes: Buffer, tree: Tree, follow?: Follow): Promise<Finding> {
  const { path, symbol = "", form } = target;
  if (!bytes.includes(lastPart(symbol))) return missing(target, follow);
  if (!form) return { status: "unchecked", reason: `${path} changed, and ${symbol} in it cannot be parsed` };
  if (!follow) {
    return {
      status: "unchecked",
      reason: `${path} changed, and ${symbol} in it is not checked yet`,
      isProvisional: true,
    };
  }
  const { definitions, hasErrors } = await definitionsIn(tree, path, lastPart(symbol));
  const now = definitions.find((each) => each.symbol === symbol);
  if (now && now.form === form) return FRESH;
  // A fault elsewhere in the file leaves a definition that parses as clear as ever, but may hide one altogether.
  if (now ? now.hasErrors : hasErrors) {
    return { status: "unchecked", reason: `${path} changed and does not parse, so ${symbol} may have too` };
  }
  return now ? { status: "stale", reason: `${symbol} in ${path} changed` } : missing(target, follow);
}

async function missing(target: Target, follow?: Follow): Promise<Finding> {
  const { path, symbol, form } = target;
  const movedTo = await follow?.(target);
  if (!movedTo) {
    const reason = symbol ? `${symbol} is gone from ${path}` : `${path} is gone`;
    return { status: "contradicted", reason, isMissing: true, isProvisional: !follow };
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
  return { status: "contradicted", reason: `${path} has ${rows[0]?.name} ${rows[0]?.range}, not ${version}` };
}

async function judgeArea(claim: AreaClaim, tree: Tree, follow?: Follow): Promise<Finding> {
  if (!follow) return { status: "unchecked", reason: "new files in its area are not checked yet", isProvisional: true };
  const added = await addedTo(tree, claim);
  if (added.length === 0) return FRESH;
  return { status: "stale", reason: `${count(added.length, "new file")}: ${added.slice(0, NAMED_FILES).join(", ")}` };
}
