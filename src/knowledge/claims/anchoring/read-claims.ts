import { type Claim, type CodeClaim, lastPart, type Target } from "../anchors.ts";
import { type Citation, findCitations } from "../citations/find.ts";
import { claimArea } from "../kinds/area.ts";
import { formOf } from "../lookup/definitions.ts";
import { claimVersion, pathsMeant } from "../lookup/resolve-path.ts";
import { citedName, claimSymbol, type Hints } from "../lookup/resolve-symbol.ts";
import { placeAt } from "../lookup/sketch.ts";
import type { Tree } from "../tree.ts";

/** Past these, what is left is recorded as doubt, which keeps the note from being called fresh. */
const LIMITS = { ms: 5000, citations: 200, namesakes: 8 };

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
  const [unread] = citations.splice(LIMITS.citations);
  if (unread) claims.push({ kind: "symbol", cited: nameOf(unread), targets: [] });
  const places = await placesOf(citations, tree, folder);
  const hints: Hints = { places, files, names: citations.flatMap((each) => (each.kind === "symbol" ? each.name : [])) };
  const claimOf = async (citation: Citation): Promise<Claim | undefined> => {
    if (citation.kind === "version") return claimVersion(tree, citation);
    if (citation.kind === "symbol") return claimSymbol(tree, citation, hints);
    const paths = places.get(citation.path) ?? [];
    const held = claims.flatMap(({ kind, targets }) => (kind === "symbol" ? targets.map(({ path }) => path) : []));
    // A file's bare name means the namesake that holds the cited symbol.
    const meant = paths.some((path) => held.includes(path)) ? paths.filter((path) => held.includes(path)) : paths;
    const targets = await Promise.all(meant.slice(0, LIMITS.namesakes + 1).map((path) => placeAt(tree, path)));
    return targets.length > 0 ? { kind: "path", cited: citation.path, targets } : undefined;
  };
  const deadline = performance.now() + LIMITS.ms;
  for (const citation of citations.toSorted((a, b) => Number(a.kind === "path") - Number(b.kind === "path"))) {
    if (performance.now() > deadline && citation.kind !== "path") {
      claims.push({ kind: "symbol", cited: nameOf(citation), targets: [] });
      continue;
    }
    const claim = await claimOf(citation);
    if (claim) claims.push(claim.targets.length > LIMITS.namesakes ? { ...claim, targets: [] } : claim);
  }
  return claims.filter((claim) => !isMereOwner(claim, claims));
}

/** What each cited path may mean. A short form means the path that the text also spells out. */
async function placesOf(citations: Citation[], tree: Tree, folder: string): Promise<Hints["places"]> {
  const places: Hints["places"] = new Map();
  for (const each of citations) if (each.kind === "path") places.set(each.path, await pathsMeant(tree, each, folder));
  const certain = new Set([...places.values()].filter(({ length }) => length === 1).flat());
  for (const [cited, paths] of places) {
    if (paths.some((path) => certain.has(path)))
      places.set(
        cited,
        paths.filter((path) => certain.has(path)),
      );
  }
  return places;
}

export async function claimFile(tree: Tree, path: string): Promise<CodeClaim> {
  const bytes = await tree.read(path);
  return { kind: "file", cited: path, targets: [{ ...(await placeAt(tree, path)), form: bytes && formOf(bytes) }] };
}

/** In "the `send` method of `Client`", the class only says which `send`: an edit to its other methods is no alarm. */
function isMereOwner(claim: Claim, claims: Claim[]): boolean {
  const isMember = ({ symbol = "" }: Target): boolean => symbol.split(".").slice(0, -1).includes(lastPart(claim.cited));
  return claim.kind === "symbol" && claims.some((other) => other !== claim && other.targets.some(isMember));
}
