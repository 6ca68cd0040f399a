import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import type { Head } from "../../store/projects/checkout.ts";

/** A file or folder as it stood, or a symbol in a file. */
export interface Target {
  /** From the project's root. */
  path: string;
  /** Of the file's bytes. While it matches, nothing needs parsing. */
  hash?: number;
  /** Recognises the file or folder after a move. */
  sketch?: number[];
  /** The symbol's qualified name. With no `form`, the file only has that word, and could not be parsed. */
  symbol?: string;
  /** Of the symbol's syntax, which reformatting leaves alone, or of the file's text without its line ends. */
  form?: string;
}

interface Cited {
  /** What the note calls it. */
  cited: string;
  /** Several when the note could mean any of them, and none when what it means cannot be checked. */
  targets: Target[];
  /** A language model cited it in a page, and the code had no such thing. */
  invented?: boolean;
}

/** A `path` is named as a place, and only has to exist. A `file` was given with `--file`, and has to stay the same. */
export interface CodeClaim extends Cited {
  kind: "path" | "file" | "symbol";
}

/** Its targets are manifests. */
export interface VersionClaim extends Cited {
  kind: "version";
  name: string;
  version: string;
  atLeast?: boolean;
}

/** A map's claim that nothing was added to its folders, which are its targets. */
export interface AreaClaim extends Cited {
  kind: "area";
  /** What they held. A name that ends in a slash is a subfolder that is no part of the area. */
  known: string[];
}

export type Claim = CodeClaim | VersionClaim | AreaClaim;

/** A note's claims, and where and when they were read. */
export interface Anchor extends Head {
  anchored_at: number;
  claims: Claim[];
}

/** The anchor of the entry's present wording. */
export function anchorOf(store: Store, { seq, hash }: Entry): Anchor | undefined {
  const sql = 'SELECT branch, git_commit AS "commit", anchored_at, claims FROM anchors WHERE entry = ? AND hash = ?';
  const row = store.get<Omit<Anchor, "claims"> & { claims: string }>(sql, seq, hash);
  return row && { ...row, claims: JSON.parse(row.claims) };
}

/** Must run in a transaction. */
export function writeAnchor(store: Store, { seq, hash }: Entry, { branch, commit, anchored_at, claims }: Anchor): void {
  const values = [seq, hash, branch, commit, anchored_at, JSON.stringify(claims)];
  store.run("INSERT OR REPLACE INTO anchors VALUES (?, ?, ?, ?, ?, ?)", ...values);
  store.run("DELETE FROM cited_paths WHERE entry = ? AND hash = ?", seq, hash);
  for (const { path } of claims.flatMap(({ kind, targets }) => (kind === "area" ? [] : targets))) {
    store.run("INSERT OR IGNORE INTO cited_paths VALUES (?, ?, ?)", seq, hash, path);
  }
}

/** The paths that were given with `--file`. */
export function givenFiles(anchor: Anchor | undefined): string[] {
  return (anchor?.claims ?? []).flatMap(({ kind, targets }) =>
    kind === "file" ? targets.map(({ path }) => path) : [],
  );
}

export function lastPart(qualifiedName: string): string {
  return qualifiedName.slice(qualifiedName.lastIndexOf(".") + 1);
}
