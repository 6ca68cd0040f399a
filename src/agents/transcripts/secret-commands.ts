// Detects shell commands that may print or write a secret file. When unsure, naming such a file counts as printing it.
import { isSecretFile } from "../../base/redact/secret-files.ts";
import { textOf } from "./json.ts";

const TOKEN = /"(?:\\[\s\S]|[^"\\])*"|'[^']*'|[;&|\n()`]|(?:\\[\s\S]|[^\s;&|()`"'\\])+/g;
const SEPARATOR = /^[;&|\n()`]$/;
/** The line that opens a here-document, the word that ends it, and its text. */
const HERE_DOCUMENT = /^((?=[^\n]*?<<-? ?["']?(\w+))[^\n]*\n)([\s\S]*?)(?=^\s*\2$|$(?![\s\S]))/gm;
const WRITTEN_FILE = /(?:>|\btee (?:-a )?) ?["']?([^\s"';&|<>]{1,300})/g;
const ASSIGNMENT = /\b(\w{1,80})=["']?([^\s"';&|]{1,300})/g;
const LONGEST_PATH = 300;

const PRELUDE = /^(?:\w+=.*|[!{]|sudo|time|command|if|then|else|do|while)$/;
/** Programs that take a file's name and do not show what is in it. */
const SILENT =
  /^(?:source|\.|ls|stat|test|\[\[?|wc|cd|cp|mv|rm|ln|touch|mkdir|chmod|chown|echo|printf|export|gh|ssh-add|ssh-keygen|scp|dotenv|moorline)$/;
const GIT_THAT_PRINTS = /^(?:show|diff|log|blame|grep|cat-file|stash)$/;
/** Programs whose first argument is a pattern or a script, and not a file. */
const TAKES_A_PATTERN = /^(?:[ef]?grep|rg|ag|ack|sed|g?awk|jq|yq)$/;
/** After these programs a bare word such as `credentials` counts as a file. Elsewhere it needs a dot or a slash. */
const TAKES_FILES = /^(?:cat|bat|less|more|head|tail|nl|tac|cut|sort|strings|xxd|base64|type|get-content)$/i;
const LOADS_THE_FILE = /^(?:--(?:env-file|exclude|kubeconfig|cacert|cert|key)|-var-file)(=|$)/;
const PRINTS_VARIABLES = /(?<![\w./-])(?:printenv\b|(?:env|set) *(?:$|[|;&])|(?:echo|printf) [^;&|\n]{0,200}\$)/m;
/** Property accesses such as `process.env`, which look like file names such as `prod.env` or `server.key`. */
const MEMBER = /^(?:process|import\.meta|bun|deno|os|c|ctx|context|this|self|e|event|item)\.(?:env|key)$/i;

/** The script of `["bash", "-lc", SCRIPT]`, or else the words joined. */
export function commandLine(command: unknown): string {
  if (!Array.isArray(command)) return textOf(command);
  const words = command.map(textOf);
  return words.length === 3 && /^-(?:l?c|Command)$/.test(words[1] ?? "") ? (words[2] ?? "") : words.join(" ");
}

export function printsSecretFile(command: string): boolean {
  const isScript = (opening: string): boolean => !/\b(?:cat|tee|git|gh)\b/.test(opening);
  const code = command.replace(HERE_DOCUMENT, (whole, opening) => (isScript(opening) ? whole : opening));
  return stepsOf(withSecretVariables(code)).some(([given = "", ...words]) => {
    const program = given.slice(given.lastIndexOf("/") + 1);
    const isSourced = (program === "source" || program === ".") && PRINTS_VARIABLES.test(code);
    const isSubstituted = words.some((word) => /\$\((?:cat |grep |<)[^<]/.test(word));
    const isSilent = program === "git" ? !words.some((word) => GIT_THAT_PRINTS.test(word)) : SILENT.test(program);
    if (isSilent && !isSourced && !isSubstituted) return false;
    const pattern = TAKES_A_PATTERN.test(program) ? patternAmong(words) : -1;
    const isLoaded = (index: number): boolean =>
      LOADS_THE_FILE.test(words[index] ?? "") || LOADS_THE_FILE.exec(words[index - 1] ?? "")?.[1] === "";
    const files = words.filter((_, index) => index !== pattern && !isLoaded(index));
    const takesFiles = TAKES_FILES.test(program) || pattern >= 0;
    return (program ? [given, ...files] : files).some((word) => namesSecretFile(word, takesFiles && word !== given));
  });
}

/** Replaces each text that the command writes into a secret file with `replace(text)`. */
export function rewriteSecretWrites(command: string, replace: (text: string) => string): string {
  const writes = (line: string): boolean =>
    [...line.matchAll(WRITTEN_FILE)].some(([, path = ""]) => namesSecretFile(path, false));
  if (!writes(command)) return command;
  return command
    .replace(HERE_DOCUMENT, (whole, opening, _end, text) => (writes(opening) ? `${opening}${replace(text)}\n` : whole))
    .replace(
      /\b((?:echo|printf) )((?:"[^"]*"|'[^']*'|[^"'>|;&\n])+?)( ?(?:>>?|\| ?tee (?:-a )?) ?[^\s;&|]+)/g,
      (whole, program, text, target) => (writes(target) ? `${program}${replace(text)}${target}` : whole),
    );
}

/** The index of the pattern argument, or -1 if an option gives the pattern, so that every other word is a file. */
function patternAmong(words: string[]): number {
  if (words.some((word) => /^(?:-e.|-f$|--regexp=|--file\b)/.test(word))) return -1;
  return words.findIndex((word, index) => !word.startsWith("-") && !/^-[ABCmgt]$/.test(words[index - 1] ?? ""));
}

/** Expands variables that hold a secret file's path, such as `$F` after `F=.env`. */
function withSecretVariables(code: string): string {
  const assigned = [...code.matchAll(ASSIGNMENT)].filter(([, , path = ""]) => namesSecretFile(path, false));
  const paths = new Map(assigned.map(([, name, path]) => [name, path]));
  return paths.size > 0 ? code.replace(/\$\{?(\w+)\}?/g, (whole, name) => paths.get(name) ?? whole) : code;
}

function stepsOf(command: string): string[][] {
  const steps: string[][] = [[]];
  for (const [token] of command.matchAll(TOKEN)) {
    const step = steps.at(-1) ?? [];
    if (SEPARATOR.test(token)) steps.push([]);
    else if (step.length > 0 || !PRELUDE.test(token)) step.push(token);
  }
  return steps;
}

/** A word may be a whole script in quotes, a pattern such as `.env*`, or `HEAD:.env`. */
function namesSecretFile(word: string, isFile: boolean): boolean {
  return word.split(/[\s"'`(){},:;=<>|&*?]+/).some((path) => {
    const mayBeFile = path.length <= LONGEST_PATH && (isFile || /[./]/.test(path));
    return mayBeFile && isSecretFile(path) && !MEMBER.test(path);
  });
}
