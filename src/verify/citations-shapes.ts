import type { Marking, Word } from "./citations-types.ts";
import { GRAMMAR_WORDS, wordSet } from "./citations-words.ts";

const EXTENSIONS =
  wordSet(`ts tsx mts cts js jsx mjs cjs vue svelte astro py pyi ipynb go mod rs java kt kts scala gradle
  c h cc cpp cxx hh hpp cs csproj sln rb rake erb gemspec php swift dart lua ex exs zig sh bash zsh ps1 sql proto graphql
  prisma tf json jsonc jsonl yaml yml toml ini cfg conf env xml lock properties md mdx rst txt csv html css scss less svg
  png cmake mk`);
const BARE_FILES = wordSet(`Makefile Dockerfile Containerfile Gemfile Rakefile Procfile Justfile Jenkinsfile Vagrantfile
  Pipfile Brewfile Caddyfile README LICENSE CHANGELOG CODEOWNERS`);
const SOURCE_FOLDERS = wordSet(
  "src lib app apps pkg cmd internal packages crates tests docs scripts bin config include",
);
const FOLDER_PAIRS = /^(?:and\/or|either\/or|[a-z]\/[a-z]|he\/she|his\/her|yes\/no|on\/off|true\/false|w\/o?)$/i;
const KIND_WORDS =
  wordSet(`function functions method methods class struct interface enum trait type macro constant variable
  helper hook component decorator constructor handler property field func fn def`);
const KEYWORDS = wordSet(
  "true false null nil none undefined this self if else for while return async await const let var",
);

const PATH_CHARACTERS = /^[\p{L}\p{N}\p{M}_.@~$+/()[\] -]+$/u;
const LOCATION = /^(.+?)(?:(?::|#L)(\d{1,7})(?:[:-]L?\d+)?|(?:#|::?)([\p{L}_$][\p{L}\p{N}_$.:]*)(?:\(\))?)?$/u;
const NAME = /^[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.#?|::|#|->|\\)[\p{L}_$~][\p{L}\p{N}_$]*)*[?!]?$/u;
const MEMBER_ENDING = /\.(?:json|env|lock|html|css|xml|sql|csv|properties|conf|cfg|proto|mod)$/;
const HOST = /^[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|io|dev|ai|co|edu|gov)(?:\/|$)/;

export interface PathShape {
  path: string;
  marking: Marking;
  line?: number;
  /** The `parse` of `src/a.ts#parse`. */
  member?: string;
}

export function pathOf(word: Word): PathShape | undefined {
  if (word.isCall || !(/[./\\]/.test(word.text) || BARE_FILES.has(word.text))) return undefined;
  const [, written = "", line, member] = LOCATION.exec(word.text) ?? [];
  const slashed = /\.\w+$/.test(written) ? written.replaceAll("\\", "/") : written;
  const marking = pathMarking(slashed, word.isCode);
  if (!marking) return undefined;
  const path = slashed.replace(/^(?:@(?!.*\/$)(?=.*\.)|(?:\.\/)+)/, "").replace(/\/$/, "");
  // After a document, `#` leads to a heading.
  const symbol = /\.(?:mdx?|html|rst)$/.test(path) ? undefined : member;
  return { path, marking, ...(line && { line: Number(line) }), ...(symbol && { member: dotted(symbol) }) };
}

function pathMarking(path: string, isCode: boolean): Marking | undefined {
  if (!PATH_CHARACTERS.test(path) || !/\p{L}/u.test(path) || path.includes("//")) return undefined;
  if (HOST.test(path) || FOLDER_PAIRS.test(path) || /^\d+\/\w+\/\d+$/.test(path)) return undefined;
  const segments = path.split("/");
  const name = segments.at(-1) ?? "";
  const extension = /.\.(\w+)$/.exec(name)?.[1] ?? "";
  const isFile =
    EXTENSIONS.has(extension) || BARE_FILES.has(name.replace(/\..*/, "")) || /^\.[a-z][\w.-]{2,}$/.test(name);
  const sure = isCode ? "explicit" : "likely";
  if (segments.length > 1) {
    return isFile || name === "" || /^\.\.?$/.test(segments[0] ?? "") || SOURCE_FOLDERS.has(segments[0] ?? "")
      ? sure
      : "weak";
  }
  // Node.js is spelled like a file, and `process.env` or `response.json` may be a member.
  if (/^(?:[A-Z][a-z\d]+\.js|(?:process|import\.meta)\.env|(?:res|response|req|request|self|this)\.\w+)$/.test(name))
    return isFile ? "weak" : undefined;
  if (isFile) return sure;
  return isCode && /^[a-z\d]{1,5}$/.test(extension) ? "weak" : undefined;
}

export function symbolOf(words: Word[], index: number): { name: string; marking: Marking } | undefined {
  const word = words[index];
  if (!word) return undefined;
  const written = word.isCode ? word.text.replace(/^[@#.&*]|<.*>$|\[.*\]$/g, "") : word.text;
  if (!NAME.test(written) || HOST.test(written) || (KEYWORDS.has(word.lower) && !word.isCall)) return undefined;
  const marking = word.isCode ? "explicit" : shapeMarking(word, isNamedAsCode(words, index), index === 0);
  if (marking) return { name: dotted(written), marking };
  // "merge in lib/utils.js" may name a function, as "bug in lib/utils.js" does not.
  const place = words[index + 1]?.lower === "in" && !GRAMMAR_WORDS.has(word.lower) ? words[index + 2] : undefined;
  return place && pathOf(place) ? { name: written, marking: "weak" } : undefined;
}

/** `Response.json` and `store.lock` are spelled like files, and may as well be members. */
export function memberLike({ text }: Word): { name: string; marking: Marking } | undefined {
  return NAME.test(text) && MEMBER_ENDING.test(text) ? { name: text, marking: "weak" } : undefined;
}

function shapeMarking(
  { text, lower, isCall, inSnippet }: Word,
  isNamed: boolean,
  opensSentence: boolean,
): Marking | undefined {
  if (isCall || /::|->|\w#\w/.test(text)) return "explicit";
  if (GRAMMAR_WORDS.has(lower) || /^(?:\p{L}\.)+\p{L}$/u.test(text)) return undefined;
  if (isNamed || /[\p{L}\d]_|_[\p{L}\d]|^\p{Ll}[\p{Ll}\d]+\p{Lu}/u.test(text)) return "likely";
  if (text.includes(".")) return /^\p{Lu}/u.test(text) && !text.endsWith(".js") ? "likely" : "weak";
  // GitHub and PostgreSQL have this shape too, but the tree will not have a symbol for them.
  if (/^\p{Lu}.*(?:\p{Ll}\d*\p{Lu}|\p{Lu}\p{Ll}{2})/u.test(text)) return "likely";
  const isCapitalised = /^\p{Lu}[\p{L}\d]{2,}$/u.test(text) && !opensSentence;
  return isCapitalised || /\p{Ll}\p{Lu}/u.test(text) || (inSnippet && text.length > 2 && text !== lower)
    ? "weak"
    : undefined;
}

/** "the parse function", "class Session", "a helper named retry". */
function isNamedAsCode(words: Word[], index: number): boolean {
  const [twoBack, previous, word, next] = [-2, -1, 0, 1].map((step) => words[index + step]);
  if (!word || KIND_WORDS.has(word.lower)) return false;
  const isCapitalised = word.text !== word.lower;
  if (next && KIND_WORDS.has(next.lower) && !next.isCode && !word.endsClause) {
    // In "the async function parse" and "the helper class `Pool`", the name comes after the kind.
    const namesAnother = !next.endsClause && words[index + 2]?.isCode;
    if (!namesAnother && (isCapitalised || /^(?:the|its|our|\w+['’]s)$/.test(previous?.lower ?? "the"))) return true;
  }
  if (!previous || previous.endsClause || previous.isCode) return false;
  if (/^(?:named|called)$/.test(previous.lower)) return KIND_WORDS.has(twoBack?.lower ?? "");
  if (!KIND_WORDS.has(previous.lower)) return false;
  // "the parse function returns" and "this function returns" go on with a verb, not a name.
  const startsPhrase =
    !twoBack ||
    twoBack.endsClause ||
    (GRAMMAR_WORDS.has(twoBack.lower) && !/^(?:this|that|each|every|an?|which)$/.test(twoBack.lower));
  const readsAsVerb =
    twoBack?.lower === "the" && /(?:s|ed)$/.test(word.lower) && !/^(?:in|from|is|of)$/.test(next?.lower ?? "");
  return isCapitalised || (startsPhrase && !readsAsVerb);
}

function dotted(name: string): string {
  return name.replace(/::|(?<=[^.])#|->|\\/g, ".").replace(/^(?:this|self|\$this|crate)\.|\.prototype(?=\.)/g, "");
}
