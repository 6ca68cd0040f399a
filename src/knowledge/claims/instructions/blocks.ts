// What a fenced block says of the project. Commands and file trees are claims. Code is an example, and makes none.
import { join } from "node:path";
import type { Passage } from "./passage.ts";

const SHELLS = /^(?:bash|sh|shell|zsh|fish|console|terminal|shell-?session|powershell|pwsh)$/;
const PLAIN = /^(?:text|txt|plain(?:text)?|tree|)$/;
const PROMPT = /^\s*[$❯] /;
const BRANCH = /[├└]|[|`+]-- /;
const ENTRY = /^([\s│├└─|`+-]*)([^\s#│├└─|`][^\s#]*)/;
const NEEDS_NO_FILE = /^(?:mkdir|touch|rm|echo)\b/;
const NAME = /^[\p{L}\p{N}_.@$+()[\]/-]+$/u;
/** In a block that names no language, a line counts as a command if it starts like one. */
const COMMAND_SHAPE = /^(?:[A-Z_]+=\S+ )*(?:[a-z][\w-]*(?: +[^\s=({]|$)|\.{0,2}[\w-]*\/[\w./-]+(?: |$))/;

/** `info` is what follows the opening fence, and `firstLine` is the number of the first of `lines`. */
export function passagesInBlock(info: string, lines: string[], firstLine: number, context: string[]): Passage[] {
  const language = info.trim().split(/[\s{]/)[0]?.toLowerCase() ?? "";
  if (!SHELLS.test(language) && !PLAIN.test(language)) return [];
  const isTree = lines.some((line) => BRANCH.test(line) || /^\s*[\w.@/-]+\/(?:\s|$)/.test(line));
  const found = isTree ? treeEntries(lines) : commands(lines, SHELLS.test(language));
  return found.map((each) => ({ ...each, context, line: each.line + firstLine, lastLine: each.lastLine + firstLine }));
}

type Found = Omit<Passage, "context">;

/** Each entry by its whole path. What is said beside it is too terse to check. */
function treeEntries(lines: string[]): Found[] {
  let above: { indent: number; path: string }[] = [];
  return lines.flatMap((row, line) => {
    const [, drawing = "", name] = ENTRY.exec(row) ?? [];
    if (!name) return [];
    above = above.filter(({ indent }) => indent < drawing.length);
    const path = join(above.at(-1)?.path ?? ".", name).replace(/^\/+/, "");
    above.push({ indent: drawing.length, path });
    const isPath = NAME.test(path) && /\p{L}/u.test(name) && /[./]/.test(name);
    return isPath ? [{ form: "tree" as const, line, lastLine: line, text: `\`${path}\`` }] : [];
  });
}

function commands(lines: string[], isShell: boolean): Found[] {
  // Where commands have a prompt, the other lines are their output.
  const hasPrompts = lines.some((line) => PROMPT.test(line));
  const found: Found[] = [];
  let directory: string | undefined;
  for (let line = 0, lastLine = 0; line < lines.length; line = ++lastLine) {
    while (lines[lastLine]?.trimEnd().endsWith("\\") && lastLine < lines.length - 1) lastLine++;
    const written = lines.slice(line, lastLine + 1).map((part) => part.trim().replace(/\s*\\$/, ""));
    if (hasPrompts && !PROMPT.test(written.join(" "))) continue;
    const whole = written
      .join(" ")
      .replace(PROMPT, "")
      .replace(/(?:^|\s)#.*/, "");
    const heredoc = /<<-?\s*['"]?(\w+)/.exec(whole)?.[1];
    if (heredoc) while (lastLine < lines.length - 1 && lines[lastLine]?.trim() !== heredoc) lastLine++;
    if (heredoc || !(isShell || hasPrompts || COMMAND_SHAPE.test(whole))) continue;
    // Lines such as `cd web && npm test` are alternatives, each from the same folder. Only a `cd` by itself lasts.
    const parts = whole.split(/&&|;/).map((part) => part.replace(/^[\s(]+|`/g, "").trim());
    let here = directory;
    for (const command of parts.filter((part) => part && !NEEDS_NO_FILE.test(part))) {
      const target = /^cd\s+(\S+)$/.exec(command)?.[1];
      const text = target ? `\`${join(target, "/")}\`` : `\`${command}\``;
      found.push({ form: "command", line, lastLine, text, directory: here });
      if (target) here = join(here ?? ".", target);
    }
    if (parts.length === 1) directory = here;
  }
  return found;
}
