import { type Claim, type CodeClaim, lastPart } from "./anchors.ts";
import { claimArea } from "./area.ts";
import { type Citation, findCitations } from "./citations.ts";
import { formOf } from "./parsing.ts";
import { claimVersion, pathsMeant } from "./resolve-paths.ts";
import { citedName, claimSymbol, type Hints } from "./resolve-symbols.ts";
import { placeAt } from "./sketch.ts";
import type { Tree } from "./tree.ts";

/** Past these, what is left is recorded as doubt, which keeps the note from being called fresh. */
const LIMITS = { ms: 5000, namesakes: 8 };

export interface Wording {
  text: string;
  /** From the project's root. */
  files?: string[];
  /** Makes it a map, which answers for its files and its area rather than for its text. */
  area?: string;
  /** Where the writer stood, from the project's root. */
  folder?: string;
}

/** What the text says is in the code. Words that could be anything count only beside a path. */
export function citationsOf({ text, files = [] }: Wording): Citation[] {
  return findCitations(text).filter(
    (each) => each.tense === "present" && (each.kind !== "symbol" || each.marking !== "weak" || each.path || files[0]),
  );
}

/** What a claim made from this citation is called. */
export function nameOf(citation: Citation): string {
  if (citation.kind === "symbol") return citedName(citation);
  return citation.kind === "path" ? citation.path : `${citation.name} ${citation.version}`;
}

/** The claims of a note that hold in the tree. */
export async function readClaims(wording: Wording, tree: Tree): Promise<Claim[]> {
  const { files = [], area, folder = "." } = wording;
  const claims: Claim[] = [];
  for (const path of files.filter((file) => tree.has(file))) claims.push(await claimFile(tree, path));
  if (area !== undefined) return [...claims, await claimArea(tree, area, files)];

  const citations = citationsOf(wording);
  const names = citations.flatMap((each) => (each.kind === "symbol" ? [each.name] : []));
  const hints: Hints = { places: new Map(), files, names };
  const claimOf = async (citation: Citation): Promise<Claim | undefined> => {
    if (citation.kind === "version") return claimVersion(tree, citation);
    if (citation.kind === "symbol") return claimSymbol(tree, citation, hints);
    const paths = await pathsMeant(tree, citation, folder);
    hints.places.set(citation.path, paths);
    const targets = await Promise.all(paths.slice(0, LIMITS.namesakes + 1).map((path) => placeAt(tree, path)));
    return paths.length > 0 ? { kind: "path", cited: citation.path, targets } : undefined;
  };
  const deadline = performance.now() + LIMITS.ms;
  // Paths go first, since they say where to look for the symbols.
  for (const citation of citations.toSorted((a, b) => Number(b.kind === "path") - Number(a.kind === "path"))) {
    if (performance.now() > deadline) return [...claims, { kind: "symbol", cited: nameOf(citation), targets: [] }];
    const claim = await claimOf(citation);
    if (claim) claims.push(claim.targets.length > LIMITS.namesakes ? { ...claim, targets: [] } : claim);
  }
  return withoutMereHints(claims);
}

export async function claimFile(tree: Tree, path: string): Promise<CodeClaim> {
  const bytes = await tree.read(path);
  return { kind: "file", cited: path, targets: [{ ...(await placeAt(tree, path)), form: bytes && formOf(bytes) }] };
}

/**
 * In "the `send` method of `Client`", the class only says which `send`, and an edit to another of its methods is no
 * alarm. Likewise a file's bare name means the namesake that holds the cited symbol.
 */
function withoutMereHints(claims: Claim[]): Claim[] {
  const symbols = claims.flatMap(({ kind, targets }) => (kind === "symbol" ? targets : []));
  const owners = new Set(symbols.flatMap(({ symbol = "" }) => symbol.split(".").slice(0, -1)));
  return claims.flatMap((claim) => {
    if (claim.kind === "symbol") return owners.has(lastPart(claim.cited)) ? [] : [claim];
    const holding = claim.targets.filter(({ path }) => symbols.some((symbol) => symbol.path === path));
    return [claim.kind === "path" && holding.length > 0 ? { ...claim, targets: holding } : claim];
  });
}
