import type { Dependency } from "./dependencies.ts";

const COMPARATOR =
  /^(===?|~=|~>|>=|<=|!=|[<>=^~])?v?(\d+(?:\.\d+)*)(\.[x*+](?:\.[x*])*)?(?:[-+.@]?[a-z][\w.+-]*|[-+][\w.+-]+)?$/i;
const INTERVAL = /^([[(])([\d.]*)(,?)([\d.]*)([\])])$/;
const LONGEST_RANGE = 200;
const HIGHEST = 999_999;

/**
 * Whether a cited version, which stands for its whole series ("4.1" is any 4.1.x), can be what the manifest declares.
 * Undefined when the manifest names no version, as with a path, a git address, `*` or an unknown variable.
 */
export function versionAgrees(
  cited: { version: string; atLeast?: boolean },
  { range, ecosystem }: Pick<Dependency, "range" | "ecosystem">,
): boolean | undefined {
  const series = /^\d+(?:\.\d+){0,2}/.exec(cited.version)?.[0].split(".").map(Number);
  const semver = range.length > LONGEST_RANGE ? undefined : toSemver(range.trim(), ecosystem === "cargo" ? "^" : "=");
  if (!series || !semver) return undefined;
  // Two ranges overlap only if one holds an end of the other, so those few versions are enough to try.
  const bounds = (semver.match(/\d+(?:\.\d+)*/g) ?? []).map((bound) => padded(bound.split(".").map(Number), 0));
  const nearBounds = bounds.flatMap((bound) => [bound, bound.with(2, (bound[2] ?? 0) + 1)]);
  const lowest = padded(series, 0).join(".");
  const isCited = (version: number[]): boolean =>
    cited.atLeast
      ? Bun.semver.order(version.join("."), lowest) >= 0
      : series.every((part, index) => part === version[index]);
  return [padded(series, 0), padded(series, HIGHEST), ...nearBounds]
    .filter(isCited)
    .some((version) => Bun.semver.satisfies(version.join("."), semver));
}

/** Whether the lowest version that the manifest allows is in the cited series. */
export function floorAgrees(version: string, { range }: Pick<Dependency, "range">): boolean {
  const floor = /(?<![<!][= ]*|[\d.])\d+(?:\.\d+)*/.exec(range.slice(0, LONGEST_RANGE))?.[0].split(".");
  return floor !== undefined && version.split(".").every((part, index) => part === (floor[index] ?? "0"));
}

/** Whether the range allows one release alone. To Cargo, a bare version is a caret range. */
export function isExact({ range, ecosystem }: Pick<Dependency, "range" | "ecosystem">): boolean {
  const [, operator, number, wildcard] = COMPARATOR.exec(range.slice(0, LONGEST_RANGE).replaceAll(" ", "")) ?? [];
  return number !== undefined && !wildcard && (operator ? operator.startsWith("=") : ecosystem !== "cargo");
}

function padded(parts: number[], filler: number): number[] {
  return [0, 1, 2].map((index) => parts[index] ?? filler);
}

/** Rewrites any ecosystem's range in npm's notation, without pre-release tags. */
function toSemver(range: string, bareOperator: string): string | undefined {
  const [, opening, low, comma, high, closing] = INTERVAL.exec(range.replaceAll(" ", "")) ?? [];
  const fromInterval = [
    low && `${opening === "[" ? ">=" : ">"}${low}`,
    high && `${closing === "]" ? "<=" : "<"}${high}`,
  ];
  const written = opening ? (comma ? fromInterval.join(" ") : (low ?? "")) : range;
  const alternatives = written
    .replace(/^npm:.+@|^workspace:/, "")
    .replace(/(\S+) - (\S+)/g, ">=$1 <=$2")
    .replace(/([<>=~^])\s+/g, "$1")
    .split(/\|\|?/)
    .map((alternative) =>
      alternative
        .trim()
        .split(/[\s,]+/)
        .map((text) => comparator(text, bareOperator)),
    );
  if (alternatives.flat().includes(undefined)) return undefined;
  return alternatives.map((comparators) => comparators.join(" ")).join(" || ");
}

function comparator(text: string, bareOperator: string): string | undefined {
  const [, operator, number, wildcard] = COMPARATOR.exec(text) ?? [];
  if (!number) return undefined;
  const parts = number.split(".").slice(0, 3).map(Number);
  const version = parts.join(".");
  // `!=4.1.2` excludes one release, and still allows 4.1.
  if (operator === "!=") return ">=0";
  // Python's and Ruby's "compatible release" lets only the last given part grow.
  if (operator === "~=" || operator === "~>")
    return `>=${version} ${parts.slice(0, Math.max(1, parts.length - 1)).join(".")}.x`;
  if (operator === ">") return `>${padded(parts, 0).join(".")}`;
  if (operator && !operator.startsWith("=")) return operator + version;
  return operator || wildcard || bareOperator === "=" ? version : bareOperator + version;
}
