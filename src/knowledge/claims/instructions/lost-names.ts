// The names in a statement that the code no longer has. Anchoring one takes a search of an old commit, and nearly all
// the names of a document are still in the code, which one pass over today's files shows.
import { MAX_FILE_BYTES } from "../../code/file-rules.ts";
import { isUsedIn } from "../checking/removed-symbol.ts";
import { citationsOf } from "../citations/present.ts";
import { lastPart } from "../claim.ts";
import { dependency } from "../kinds/dependency.ts";
import { assertionsOf } from "../lines/assertions.ts";
import { isEvidence } from "../lines/candidates.ts";
import type { Tree, WorkingTree } from "../tree.ts";

const WORD = /\w+/g;
const FLAG_OR_VARIABLE = /^(?:--[\w-]{4,}|[A-Z][A-Z\d]*(?:_[A-Z\d]+)+)$/;
const KEY = /^[A-Za-z_]\w*(?:\.\w+)+$/;

/** The symbols, variables, flags and keys that a text spells out. Other strings are too often another project's. */
export function namesIn(text: string): string[] {
  const citations = citationsOf({ text });
  const paths = citations.flatMap((each) => (each.kind === "path" && each.marking !== "weak" ? each.path : []));
  const symbols = citations.flatMap((each) => (each.kind === "symbol" && each.marking !== "weak" ? each.name : []));
  const literals = assertionsOf(text)
    .flatMap(({ terms }) => terms.filter(({ isRequired, type }) => isRequired && type !== "number"))
    .filter((term) => FLAG_OR_VARIABLE.test(term.text) || (KEY.test(term.text) && term.partOf === term.text))
    .map((term) => term.text);
  return [...new Set([...symbols.map(lastPart), ...literals])].filter((name) => !paths.includes(name));
}

/** The words of a text that may name a package, as they are written and as a manifest would. */
export function packagesIn(text: string): string[] {
  return dependency.find({ text, citations: [] }).flatMap(({ cited }) => [cited, cited.toLowerCase()]);
}

/** Those of the names that no code or config has. */
export async function absentFrom(tree: WorkingTree, names: string[]): Promise<Set<string>> {
  const absent = new Set(names);
  const byWord = Map.groupBy(absent, longestWord);
  for (const path of (await tree.files()).filter(isEvidence)) {
    if (byWord.size === 0) break;
    if ((tree.stat(path)?.size ?? 0) > MAX_FILE_BYTES) continue;
    const text = (await tree.readAll([path]))[0]?.toString() ?? "";
    for (const word of new Set(text.match(WORD)?.filter((each) => byWord.has(each)))) {
      for (const name of byWord.get(word) ?? [])
        if (absent.has(name) && isUsedIn(text, bare(name))) absent.delete(name);
      if (!byWord.get(word)?.some((name) => absent.has(name))) byWord.delete(word);
    }
  }
  return absent;
}

/** The names in `text` that the code had `then`, and that are `absent` now or have left the file that it gives. */
export async function lostNames(text: string, then: Tree, now: Tree, absent: Set<string>): Promise<string[]> {
  const lost: string[] = [];
  for (const name of namesIn(text).filter((each) => absent.has(each))) {
    if ((await then.filesWith([bare(name)])).some(isEvidence)) lost.push(name);
  }
  for (const each of citationsOf({ text })) {
    if (each.kind !== "symbol" || each.marking === "weak" || !each.path || !then.has(each.path)) continue;
    const file = await now.read(each.path);
    if (file && !isUsedIn(file.toString(), lastPart(each.name))) lost.push(lastPart(each.name));
  }
  return lost;
}

/** A parser may declare `--force` as "force". */
function bare(name: string): string {
  return name.replace(/^-+/, "");
}

function longestWord(name: string): string {
  return name.match(WORD)?.sort((a, b) => b.length - a.length)[0] ?? "";
}
