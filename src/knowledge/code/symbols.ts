import type { Store } from "../../store/db/store.ts";
import type { CodeSymbol } from "./parse/types.ts";
import { weightOfPath } from "./roles.ts";
import type { Tree } from "./trees.ts";

export interface Definition extends CodeSymbol {
  path: string;
}

export interface ChunkFacts {
  path: string;
  /** The symbols that start within the chunk. */
  defines: Pick<CodeSymbol, "name" | "qualifiedName" | "kind">[];
}

export interface IndexedFile {
  path: string;
  /** Null for a file that was skipped, as is `lines`. */
  version: number | null;
  lines: number | null;
  has_errors: number | null;
  skipped: string | null;
}

const SYMBOL = "name, qualified_name AS qualifiedName, kind, start_line AS startLine, end_line AS endLine, signature";
const IN_TREE = `SELECT path, ${SYMBOL} FROM code_symbols CROSS JOIN code_files USING (version) WHERE tree = ?`;
const STARTS_IN_CHUNK = "symbol.start_line BETWEEN chunk.start_line AND chunk.end_line";
const MAX_DEFINITIONS = 40;

/** `Session.close`, `Session::close`, `Session#close` and `session->close()` all give the same two names. */
export function namesIn(written: string): string[] {
  return written
    .replace(/[`'"]|\(.*|<.*>/gs, "")
    .split(/::|->|[.\\\s]|(?<=\w)#/)
    .filter(Boolean);
}

/** The definitions with this name, or else those whose name contains it. The likeliest comes first. */
export function findSymbol(store: Store, tree: Tree, written: string): { exact: boolean; found: Definition[] } {
  const names = namesIn(written);
  const name = names.at(-1) ?? written;
  const named = store.all<Definition>(`${IN_TREE} AND name = ?`, tree.seq, name);
  const fit = (definition: Definition): number => ownerFit(definition, names.slice(0, -1));
  const owned = named.filter(fit);
  const exact = owned.length > 0;
  const near = (): Definition[] =>
    named.length > 0 ? named : store.all(`${IN_TREE} AND instr(lower(name), lower(?))`, tree.seq, name);
  const likelihood = (definition: Definition): number =>
    weightOfPath(definition.path) * weightOfKind(definition.kind) * (definition.name === name ? 1 : 0.5) +
    name.length / definition.name.length +
    fit(definition);
  const ranked = (exact ? owned : near()).map((definition) => ({ definition, likelihood: likelihood(definition) }));
  return { exact, found: ranked.sort((a, b) => b.likelihood - a.likelihood).map(({ definition }) => definition) };
}

/**
 * How well a definition fits the owners written before its name. An owner is a class or a namespace in some languages,
 * and a file or a folder in others; a package may also export what lies deeper within it.
 */
export function ownerFit(
  { path, qualifiedName }: Pick<Definition, "path" | "qualifiedName">,
  owners: string[],
): number {
  const owner = owners.at(-1)?.toLowerCase();
  const places = path
    .toLowerCase()
    .replace(/\.\w+$/, "")
    .split("/");
  if (!owner || qualifiedName.toLowerCase().split(".").slice(0, -1).includes(owner)) return 1;
  if (places.slice(-2).includes(owner)) return 1;
  return places.includes(owner) ? 0.6 : 0;
}

/** How likely it is that someone who gives a bare name means a definition of this kind. */
export function weightOfKind(kind: CodeSymbol["kind"]): number {
  if (kind === "field" || kind === "variable") return 0.5;
  return kind === "method" || kind === "prototype" || kind === "module" ? 0.75 : 1;
}

export function symbolsOf(store: Store, version: number | null): CodeSymbol[] {
  return store.all(`SELECT ${SYMBOL} FROM code_symbols WHERE version = ? ORDER BY start_line, end_line DESC`, version);
}

/** The file at `path`, or every file below it. The empty path is the root. */
export function filesAt(store: Store, tree: Tree, path: string): IndexedFile[] {
  return store.all(
    `SELECT path, version, lines, has_errors, skipped FROM code_files LEFT JOIN code_versions ON seq = version
     WHERE tree = ?1 AND (?2 = '' OR path = ?2 OR substr(path, 1, length(?2) + 1) = ?2 || '/') ORDER BY path`,
    tree.seq,
    path,
  );
}

export function pathsEndingIn(store: Store, tree: Tree, ending: string): string[] {
  const sql = "SELECT path FROM code_files WHERE tree = ?1 AND substr('/' || path, -length(?2)) = ?2";
  return store.column(sql, tree.seq, `/${ending}`);
}

export function factsOfChunks(store: Store, seqs: number[]): Map<number, ChunkFacts> {
  const rows = store.all<{ seq: number; path: string; defines: string }>(
    `SELECT seq, source AS path, (
       SELECT json_group_array(json_object('name', name, 'qualifiedName', qualified_name, 'kind', symbol.kind))
       FROM code_chunks AS chunk CROSS JOIN code_symbols AS symbol USING (version)
       WHERE entry = seq AND ${STARTS_IN_CHUNK}
     ) AS defines FROM json_each(?) CROSS JOIN entries ON seq = value`,
    JSON.stringify(seqs),
  );
  return new Map(rows.map(({ seq, path, defines }) => [seq, { path, defines: JSON.parse(defines) }]));
}

/**
 * The chunks on these shelves that define `name`. If there are too many, it prefers an exact match of case, then what
 * is not a member, then the largest.
 */
export function chunksDefining(store: Store, name: string, shelves: number[]): number[] {
  return store.column(
    `SELECT entry FROM code_symbols AS symbol CROSS JOIN code_chunks AS chunk USING (version)
     CROSS JOIN entries ON seq = entry
     WHERE name = ?1 AND ${STARTS_IN_CHUNK} AND shelf IN (SELECT value FROM json_each(?2))
     ORDER BY name = ?1 COLLATE BINARY DESC, symbol.kind IN ('method', 'field'), symbol.start_line - symbol.end_line
     LIMIT ${MAX_DEFINITIONS}`,
    name,
    JSON.stringify(shelves),
  );
}
