import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import type { Head } from "../../store/projects/checkout.ts";
import { type Claim, citedCode, isKnownKind } from "./kinds/all.ts";
import { fieldsOf, unreadableClaim } from "./kinds/unreadable.ts";

/** The claims of one wording of a note, with the branch, commit and time at which they were true. */
export interface Anchor extends Head {
  anchored_at: number;
  claims: Claim[];
}

/** The stored anchor of the entry's present wording. */
export function anchorOf(store: Store, { seq, hash }: Entry): Anchor | undefined {
  const sql = 'SELECT branch, git_commit AS "commit", anchored_at, claims FROM anchors WHERE entry = ? AND hash = ?';
  const row = store.get<Omit<Anchor, "claims"> & { claims: string }>(sql, seq, hash);
  if (!row) return undefined;
  const stored: unknown[] = JSON.parse(row.claims);
  return { ...row, claims: stored.map((each) => (isClaim(each) ? each : unreadableClaim(each))) };
}

/** A stored claim was validated on its way in, but perhaps by a newer version that has more kinds. */
function isClaim(stored: unknown): stored is Claim {
  const { kind, cited, targets } = fieldsOf(stored);
  return (isKnownKind(kind) || kind === "unreadable") && typeof cited === "string" && Array.isArray(targets);
}

/** Must run in a transaction. */
export function writeAnchor(store: Store, { seq, hash }: Entry, { branch, commit, anchored_at, claims }: Anchor): void {
  const values = [seq, hash, branch, commit, anchored_at, JSON.stringify(claims)];
  store.run("INSERT OR REPLACE INTO anchors VALUES (?, ?, ?, ?, ?, ?)", ...values);
  store.run("DELETE FROM cited_paths WHERE entry = ? AND hash = ?", seq, hash);
  for (const { path } of claims.flatMap(citedCode)) {
    store.run("INSERT OR IGNORE INTO cited_paths VALUES (?, ?, ?)", seq, hash, path);
  }
}

/** The paths that were given with `--file`. */
export function givenFiles(anchor: Anchor | undefined): string[] {
  return (anchor?.claims ?? []).flatMap(({ kind, targets }) =>
    kind === "file" ? targets.map(({ path }) => path) : [],
  );
}
