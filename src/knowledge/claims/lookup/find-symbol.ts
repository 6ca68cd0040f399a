import { languageOf } from "../../code/parse/languages.ts";
import type { Tree } from "../tree.ts";
import { type Definition, definitionsIn } from "./definitions.ts";

/** The most files that are read and parsed for one name, and the most unlikely ones that are parsed after a match. */
const MOST = { read: 600, parsed: 24, unlikely: 2 };
const DECLARES =
  "class|def|fn|func|function\\*?|struct|enum|union|interface|trait|type|module|mod|record|namespace|const|let|var|static|define|macro_rules!";

export interface LocatedDefinition extends Definition {
  path: string;
}

export interface SearchResult {
  found: LocatedDefinition[];
  /** False if the name is too common for every file that may define it to be parsed. */
  isComplete: boolean;
}

interface Search {
  /** The only files to look in. */
  within?: string[];
  /** The name of the symbol's class or type, which the file must mention too. */
  owner?: string;
  /** The name may be an ordinary word or a product, so a file is parsed only if a line looks like its definition. */
  mayBeProse?: boolean;
}

/** Finds the definitions of an unqualified name without the index, by parsing only the files that mention it. */
export async function findSymbol(
  tree: Tree,
  name: string,
  { within, owner, mayBeProse }: Search = {},
): Promise<SearchResult> {
  const sources = (within ?? (await tree.filesWith(owner ? [name, owner] : [name]))).filter((path) => languageOf(path));
  const isFew = sources.length <= MOST.unlikely && !mayBeProse;
  const [likely, others] = isFew ? [sources, []] : await rankedByLikelihood(tree, sources.slice(0, MOST.read), name);
  const possible = mayBeProse ? [] : others;
  const found: LocatedDefinition[] = [];
  for (const [index, path] of [...likely, ...possible].slice(0, MOST.parsed).entries()) {
    // The remaining files mostly just use the name. After a match, a few are still parsed for a second definition.
    if (found.length > 0 && index >= likely.length + MOST.unlikely && !within) break;
    const { definitions } = await definitionsIn(tree, path, name);
    found.push(...definitions.map((definition) => ({ ...definition, path })));
  }
  const unparsed = likely.length + (found.length > 0 ? 0 : possible.length) - MOST.parsed;
  return { found, isComplete: sources.length <= MOST.read && unparsed <= 0 };
}

/**
 * Two lists: the files with a line that looks like the name's definition, and the others that have the name outside a
 * member access such as `x.name`.
 */
async function rankedByLikelihood(tree: Tree, paths: string[], name: string): Promise<[string[], string[]]> {
  const word = `${RegExp.escape(name)}(?![\\w$])`;
  const typed = String.raw`^[ \t]*(?:[\w<>\[\]*&:]+ )`;
  const shapes = [
    String.raw`(?:\b(?:${DECLARES})|\))[ \t]+${word}`, // class Name, func (r T) Name
    String.raw`(?:${typed}*|^.*\.)${word}(?:(?::[^=]+)? ?=[^=]|: (?:async )?function|\(.*[{(,]$| (?:struct|interface)\b)`, // Name = 1, void name() {
    String.raw`^(?![ \t]*(?:return|await|new) )${typed}+[*&]*${word}\(.*\)$`, // with the brace on the next line
  ];
  const likely = new RegExp(shapes.join("|"));
  const possible = new RegExp(`(?<![\\w$.])${word}|\\bself\\.${word}`);
  const ranked: [string[], string[]] = [[], []];
  const contents = await tree.readAll(paths);
  for (const [index, path] of paths.entries()) {
    const text = contents[index]?.includes(name) ? contents[index].toString() : "";
    const lines = text.split(/\r?\n/).filter((line) => line.length < 400 && line.includes(name));
    if (lines.some((line) => likely.test(line))) ranked[0].push(path);
    else if (possible.test(text)) ranked[1].push(path);
  }
  return ranked;
}
