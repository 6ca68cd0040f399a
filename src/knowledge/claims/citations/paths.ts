import type { Marking, Word } from "./types.ts";
import { wordSet } from "./words.ts";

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

const PATH_CHARACTERS = /^[\p{L}\p{N}\p{M}_.@~$+/()[\] -]+$/u;
const LOCATION = /^(.+?)(?:(?::|#L)(\d{1,7})(?:[:-]L?\d+)?|(?:#|::?)([\p{L}_$][\p{L}\p{N}_$.:]*)(?:\(\))?)?$/u;
export const HOST = /^[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|io|dev|ai|co|edu|gov)(?:\/|$)/;

export interface PathShape {
  path: string;
  marking: Marking;
  line?: number;
  /** The `parse` of `src/a.ts#parse`. */
  member?: string;
}

/** The path that a word spells, if it looks like one. */
export function pathOf(word: Word): PathShape | undefined {
  if (word.isCall || !(/[./\\]/.test(word.text) || BARE_FILES.has(word.text))) return undefined;
  const [, written = "", line, member] = LOCATION.exec(word.text) ?? [];
  const slashed = /\.\w+$/.test(written) ? written.replaceAll("\\", "/") : written;
  const marking = pathMarking(slashed, word.isCode);
  if (!marking) return undefined;
  const path = slashed.replace(/^(?:@(?!.*\/$)(?=.*\.)|(?:\.\/)+)/, "").replace(/\/$/, "");
  // In a link to a document, `#` names a heading and not a symbol.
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
  const marking = isCode ? "explicit" : "likely";
  if (segments.length > 1) {
    return isFile || name === "" || /^\.\.?$/.test(segments[0] ?? "") || SOURCE_FOLDERS.has(segments[0] ?? "")
      ? marking
      : "weak";
  }
  // Node.js is spelled like a file, and `process.env` or `response.json` may be a member.
  if (/^(?:[A-Z][a-z\d]+\.js|(?:process|import\.meta)\.env|(?:res|response|req|request|self|this)\.\w+)$/.test(name))
    return isFile ? "weak" : undefined;
  if (isFile) return marking;
  return isCode && /^[a-z\d]{1,5}$/.test(extension) ? "weak" : undefined;
}

/** `Pool::take`, `Pool#take` and `self.Pool.take` all become `Pool.take`. */
export function dotted(name: string): string {
  return name.replace(/::|(?<=[^.])#|->|\\/g, ".").replace(/^(?:this|self|\$this|crate)\.|\.prototype(?=\.)/g, "");
}
