import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import type { Head } from "../../store/projects/checkout.ts";
import { type Claim, citedCode, isKnownKind } from "./kinds/all.ts";
import { fieldsOf, unreadableClaim } from "./kinds/unreadable.ts";

/** The claims of one wording of a note, with the branch, commit and time at which they were true. */
export interface Anchor extends Head {
  anchored_at: number;
  claims: Claim[];
  /** It may have been read by a version that knew only paths, symbols and versions. This is kept only in the store. */
  isOutdated?: boolean;
}

/** The stored anchor of the entry's present wording. */
export function anchorOf(store: Store, { seq, hash }: Entry): Anchor | undefined {
  const sql = `SELECT branch, git_commit AS "commit", anchored_at, claims, is_outdated FROM anchors
               WHERE entry = ? AND hash = ?`;
  const found = store.get<Omit<Anchor, "claims"> & { claims: string; is_outdated: number }>(sql, seq, hash);
  if (!found) return undefined;
  const { is_outdated, ...row } = found;
  const stored: unknown[] = JSON.parse(row.claims);
  const claims = stored.map((each) => (isClaim(each) ? each : unreadableClaim(each)));
  return { ...row, claims, isOutdated: is_outdated === 1 };
}

/** A stored claim was validated on its way in, but perhaps by a newer version that has more kinds. */
function isClaim(stored: unknown): stored is Claim {
  const { kind, cited, targets } = fieldsOf(stored);
  return (isKnownKind(kind) || kind === "unreadable") && typeof cited === "string" && Array.isArray(targets);
}

/** Must run in a transaction. */
export function writeAnchor(store: Store, { seq, hash }: Entry, anchor: Anchor): void {
  const { branch, commit, anchored_at, claims, isOutdated = looksOutdated(claims) } = anchor;
  const values = [seq, hash, branch, commit, anchored_at, JSON.stringify(claims), Number(isOutdated)];
  store.run("INSERT OR REPLACE INTO anchors VALUES (?, ?, ?, ?, ?, ?, ?)", ...values);
  store.run("DELETE FROM verdict_cache WHERE entry = ?", seq);
  store.run("DELETE FROM cited_paths WHERE entry = ? AND hash = ?", seq, hash);
  for (const { path } of claims.flatMap(citedCode)) {
    store.run("INSERT OR IGNORE INTO cited_paths VALUES (?, ?, ?)", seq, hash, path);
  }
}

/** Files do not say which version wrote an anchor, but the earlier ones had no claim about lines, tasks or packages. */
function looksOutdated(claims: Claim[]): boolean {
  const isNewer = (claim: Claim): boolean =>
    "watches" in claim || /^(?:lines|absence|task|dependency)$/.test(claim.kind);
  return claims.length > 0 && !claims.some(isNewer);
}

/** The paths that were given with `--file`. */
export function givenFiles(anchor: Anchor | undefined): string[] {
  return (anchor?.claims ?? []).flatMap(({ kind, targets }) =>
    kind === "file" ? targets.map(({ path }) => path) : [],
  );
}
