// Finds the names that a model made up in a page. A note that cites what the code lacks may be about another project or
// a plan, but a page is written from the code alone.

import { citationsOf, nameOf } from "../../knowledge/claims/citations/present.ts";
import type { Citation } from "../../knowledge/claims/citations/types.ts";
import { lastPart } from "../../knowledge/claims/claim.ts";
import type { Claim } from "../../knowledge/claims/kinds/all.ts";
import { pathsMeant } from "../../knowledge/claims/lookup/resolve-path.ts";
import { dependenciesNamed, isManifest, readManifest } from "../../knowledge/claims/manifests/dependencies.ts";
import type { Tree } from "../../knowledge/claims/tree.ts";

/** Keywords and standard names that a page may use even if the project's code never spells them out. */
const LANGUAGE_WORDS = new Set(
  `true false null nil void None True False Some Ok Err Result Option string number boolean bool int float str bytes list
   dict tuple async await throw throws return panic unwrap error stdin stdout stderr Exception ValueError KeyError IndexError
   AttributeError RuntimeError OSError IOError ImportError FileNotFoundError PermissionError ZeroDivisionError AssertionError
   StopIteration NullPointerException NullReferenceException IllegalArgumentException IllegalStateException IOException
   NoMethodError ArgumentError ENOENT EACCES EEXIST`.split(/\s+/),
);

export interface KnownCode {
  tree: Tree;
  /** The folder that the page's paths may start from. */
  folder: string;
  /** The source code that the page is about. Nothing that occurs in it counts as made up. */
  source: string;
  /** Every word of the project's source. */
  words: Set<string>;
}

interface Manifest {
  text: string;
  declared: NonNullable<ReturnType<typeof readManifest>>;
}

export function wordsIn(texts: Iterable<string>): Set<string> {
  const words = new Set<string>();
  for (const text of texts) for (const [word] of text.matchAll(/[\p{L}\p{N}_]+/gu)) words.add(word);
  return words;
}

/** A claim for each path, symbol or version in the text that is neither among `claims` nor anywhere in the code. */
export async function inventedClaims(text: string, claims: Claim[], code: KnownCode): Promise<Claim[]> {
  const known = new Set(claims.map(({ cited }) => cited));
  const invented: Claim[] = [];
  for (const citation of citationsOf({ text })) {
    const cited = nameOf(citation);
    if (known.has(cited) || !(await isInvented(citation, code))) continue;
    known.add(cited);
    const common = { cited, targets: [], invented: true };
    invented.push(
      citation.kind === "version"
        ? { ...common, kind: "version", name: citation.name, version: citation.version }
        : { ...common, kind: citation.kind },
    );
  }
  return invented;
}

async function isInvented(citation: Citation, { tree, folder, source, words }: KnownCode): Promise<boolean> {
  if (citation.kind === "version") {
    const number = new RegExp(`(?<!\\d)${RegExp.escape(citation.version)}\\b`);
    if (source.includes(citation.name) && number.test(source)) return false;
    if (citation.marking === "explicit") return true;
    const manifests = await manifestsOf(tree);
    if (manifests.some(({ declared }) => dependenciesNamed(citation.name, declared).length > 0)) return true;
    // "Retry 3" and "HTTP 1.1" have the shape of a version too, but hardly anything else has three parts.
    const isWritten = [source, ...manifests.map(({ text }) => text)].some((text) => number.test(text));
    return /^\d+\.\d+\.\d+(?:-|$)/.test(citation.version) && !isWritten;
  }
  if (citation.marking === "weak") return false;
  if (citation.kind === "path") {
    // Imports often leave out the extension, and a model puts it back.
    const stem = citation.path.replace(/\.\w+$/, "");
    const isQuoted = source.includes(citation.path) || new RegExp(`${RegExp.escape(stem)}["']`).test(source);
    return !isQuoted && (await pathsMeant(tree, citation, folder)).length === 0;
  }
  // Outside backticks, a capital may as well start the name of a product.
  if (citation.marking === "likely" && !/^[a-z]+[A-Z][a-z]|_/.test(citation.name)) return false;
  if (LANGUAGE_WORDS.has(citation.name) || isBuiltIn(citation.name)) return false;
  // In `owner.member`, a lower-case owner is not checked: it may be the model's own name for an instance or module.
  const owners = citation.name
    .split(".")
    .filter((part) => /^\p{Lu}/u.test(part) && !isBuiltIn(part) && !LANGUAGE_WORDS.has(part));
  return [...wordsIn([...owners, lastPart(citation.name)])].some((word) => !words.has(word));
}

/** A global of JavaScript, or a member that it really has. */
function isBuiltIn(name: string): boolean {
  const [owner = "", member] = name.split(".");
  if (!(owner in globalThis)) return false;
  const global = Object(Reflect.get(globalThis, owner));
  return member === undefined || member in global || member in Object(global.prototype);
}

async function manifestsOf(tree: Tree): Promise<Manifest[]> {
  const read = async (path: string): Promise<Manifest> => {
    const text = (await tree.read(path))?.toString() ?? "";
    return { text, declared: readManifest(path, text) ?? [] };
  };
  return Promise.all((await tree.files()).filter(isManifest).map(read));
}
