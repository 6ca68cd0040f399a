// A query file captures @import, the specifier; @import.name, a name taken from it; and @import.base, a prefix that
// a group of imports shares. `#set! prefix` and `#set! suffix` spell out what the statement's form implies.
import type { QueryMatch } from "web-tree-sitter";
import { captured } from "./definitions.ts";
import type { Import } from "./types.ts";

const SPECIFIER_LIMIT = 8_000;

export function findImports(matches: QueryMatch[]): Import[] {
  const byNode = new Map<number, Import[]>();
  for (const match of matches) {
    const node = captured(match, "import");
    if (!node || node.endIndex - node.startIndex > SPECIFIER_LIMIT) continue;
    const base = captured(match, "import.base");
    const prefix = base ? `${base.text}\\` : (match.setProperties?.prefix ?? "");
    const suffix = match.setProperties?.suffix ?? "";
    const written = node.type.includes("use_") ? expandUseTree(node.text) : [unquote(node.text)];
    const line = node.startPosition.row + 1;
    const imports: Import[] =
      byNode.get(node.id) ?? written.map((text) => ({ specifier: prefix + text + suffix, line }));
    byNode.set(node.id, imports);
    const name = captured(match, "import.name");
    if (name && imports[0]) {
      imports[0].names ??= [];
      imports[0].names.push(name.text);
    }
  }
  return [...byNode.values()].flat().sort((a, b) => a.line - b.line);
}

function unquote(text: string): string {
  return /^(["'`])([^"'`]*)\1$/.exec(text)?.[2] ?? text;
}

/** Rust's `a::{self, b::{c, d as e}}` imports a, a::b::c and a::b::d. */
function expandUseTree(text: string): string[] {
  const paths: string[] = [];
  const prefixes = [""];
  for (const [, written = "", mark] of text.replace(/\/\/.*|\sas\s+\w+/g, "").matchAll(/([^{},]*)([{},]|$)/g)) {
    const segment = written.replace(/\s/g, "");
    const path = prefixes.at(-1) + segment;
    if (mark === "{") prefixes.push(path);
    else if (segment) paths.push(path.replace(/::(?:self|\*)$/, ""));
    if (mark === "}") prefixes.pop();
  }
  return paths;
}
