// What a query file may capture:
//   @function, @class, …  a definition of that kind, named by @name, or by a C @declarator
//   @owner                the type that a definition belongs to, where nesting does not say it
//   @scope, @namespace    no symbol, but its @owner qualifies what it holds; a @scope's functions are methods
//   @local                nothing inside it is a symbol
//   @transparent          exempts a node from a later @local
// When several patterns capture one node, the first in the file wins.
import type { Node, QueryMatch } from "web-tree-sitter";
import type { Grammar } from "./grammars.ts";
import { namePath, unwrapDeclarator } from "./names.ts";
import { type CodeSymbol, SYMBOL_KINDS, type SymbolKind } from "./types.ts";

type Role = SymbolKind | "scope" | "namespace" | "local" | "transparent";

const ROLES = new Set<string>([...SYMBOL_KINDS, "scope", "namespace", "local", "transparent"]);
const HOLDS_LOCALS = new Set<Role>(["function", "method", "prototype", "macro", "local"]);
const HOLDS_MEMBERS = new Set<Role>(["class", "struct", "interface", "enum", "scope"]);
const SIGNATURE_LIMIT = 200;

export interface Definition {
  symbol: CodeSymbol;
  node: Node;
  /** From the inside out. */
  wrappers: Node[];
  attributes: Node[];
}

interface Capture {
  role: Role;
  node: Node;
  end: number;
  match: QueryMatch;
}

interface Enclosing {
  role: Role;
  end: number;
  path: string[];
}

export function captured(match: QueryMatch, name: string): Node | undefined {
  return match.captures.find((capture) => capture.name === name)?.node;
}

export function findDefinitions(
  matches: QueryMatch[],
  source: string,
  grammar: Grammar,
  isLate: () => boolean,
): Definition[] {
  const definitions: Definition[] = [];
  const open: Enclosing[] = [];
  let winner: Capture | undefined;
  for (const capture of inSourceOrder(matches)) {
    if (isLate()) break;
    const { node, end, match } = capture;
    // One pattern may match a node several times, once for each name in `var a, b`.
    if (winner?.node.id === node.id) {
      if (winner.match.patternIndex !== match.patternIndex) continue;
      if (open.at(-1)?.end === end) open.pop();
    } else {
      while ((open.at(-1)?.end ?? Infinity) <= node.startIndex) open.pop();
      const inside = open.at(-1);
      if (inside && HOLDS_LOCALS.has(inside.role)) continue;
      winner = capture;
    }
    if (capture.role === "transparent") continue;
    const parent = open.at(-1);
    const { role, own } = identify(capture, parent);
    const path = [...(parent?.path ?? []), ...own];
    // In `a = b = 1` and `typedef struct a {…} b`, one name does not own the other.
    const ownsNames = role !== "type" && !(isValue(role) && !holdsObject(node));
    open.push({ role, end, path: ownsNames ? path : (parent?.path ?? []) });
    const name = own.at(-1);
    if (!name || name === "_" || !isKind(role)) continue;
    const wrappers = wrappersOf(node, grammar);
    const outer = sharesStatement(node) ? node : (wrappers.at(-1) ?? node);
    const attributes = attributesBefore(outer, grammar);
    const { row, column } = outer.endPosition;
    const symbol: CodeSymbol = {
      name,
      qualifiedName: path.join("."),
      kind: role,
      startLine: (attributes[0] ?? outer).startPosition.row + 1,
      // A macro's node takes in its line break.
      endLine: column === 0 ? row : row + 1,
      signature: signatureOf(node, outer, match, source),
    };
    definitions.push({ symbol, node, wrappers, attributes });
  }
  return definitions;
}

/** What a definition's hash covers: of `const a = 1, b = 2`, the keyword and one declarator. */
export function nodesOf({ node, wrappers, attributes }: Definition): Node[] {
  const around = wrappers.flatMap((wrapper, depth) => {
    const innerType = (wrappers[depth - 1] ?? node).type;
    return wrapper.children.filter(({ type }) => type !== innerType && type !== "," && type !== ";");
  });
  return [...attributes, ...around, node];
}

function inSourceOrder(matches: QueryMatch[]): Capture[] {
  const captures = matches.flatMap((match) =>
    match.captures
      .filter(({ name }) => ROLES.has(name))
      .map(({ name, node }) => ({ role: name as Role, node, end: node.endIndex, match })),
  );
  return captures.sort(
    (a, b) => a.node.startIndex - b.node.startIndex || b.end - a.end || a.match.patternIndex - b.match.patternIndex,
  );
}

function identify({ role, match }: Capture, parent: Enclosing | undefined): { role: Role; own: string[] } {
  const declarator = captured(match, "declarator");
  const declared = declarator && unwrapDeclarator(declarator);
  const name = declared?.name ?? captured(match, "name");
  const owner = captured(match, "owner");
  const own = [...(owner ? namePath(owner) : []), ...(name ? namePath(name) : [])];
  const isMember = parent !== undefined && HOLDS_MEMBERS.has(parent.role);
  if (declared?.isFunction && isValue(role)) return { role: "prototype", own };
  if (role === "function" && (isMember || own.length > 1)) return { role: "method", own };
  if (role === "variable" && /^[A-Z][A-Z\d_]+$/.test(own.at(-1) ?? "")) return { role: "constant", own };
  return { role: role === "variable" && isMember ? "field" : role, own };
}

function isKind(role: Role): role is SymbolKind {
  return SYMBOL_KINDS.some((kind) => kind === role);
}

function isValue(role: Role): boolean {
  return role === "variable" || role === "constant" || role === "field";
}

function holdsObject(node: Node): boolean {
  const value = node.childForFieldName("value") ?? node.childForFieldName("right") ?? node.childForFieldName("body");
  return value !== null && !value.type.startsWith("assignment");
}

function wrappersOf(node: Node, { wrappers }: Grammar): Node[] {
  const found: Node[] = [];
  for (let parent = wrappers && node.parent; parent && wrappers?.includes(parent.type); parent = parent.parent) {
    found.push(parent);
  }
  return found;
}

function sharesStatement(node: Node): boolean {
  return node.type === "variable_declarator" && (node.nextSibling?.type === "," || node.previousSibling?.type === ",");
}

function attributesBefore(node: Node, { attribute }: Grammar): Node[] {
  const found: Node[] = [];
  for (let before = attribute && node.previousNamedSibling; before; before = before.previousNamedSibling) {
    if (before.type === attribute) found.unshift(before);
    else if (!before.type.endsWith("comment")) break;
  }
  return found;
}

/** From the start of the name's line up to the body, on one line. */
function signatureOf(node: Node, outer: Node, match: QueryMatch, source: string): string {
  const name = captured(match, "name") ?? captured(match, "declarator") ?? node;
  const lineStart = name.startIndex - name.startPosition.column;
  // C puts a return type on a line of its own; elsewhere, what precedes the name's line is decorators.
  const start = captured(match, "declarator") ? node.startIndex : Math.max(lineStart, outer.startIndex);
  const value = node.childForFieldName("value") ?? node.childForFieldName("right");
  const body = node.childForFieldName("body") ?? value?.childForFieldName("body");
  const head = source.slice(start, Math.min(body?.startIndex ?? outer.endIndex, start + SIGNATURE_LIMIT * 4));
  const text = body ? head.replace(/\s(?:#|\/\/) .*/g, "") : head.replace(/[{[]\n[\s\S]*/, "");
  const line = text
    .replace(/\s+/g, " ")
    .replace(/\( /g, "(")
    .replace(/,? \)/g, ")")
    .replace(/[\s{:;=]+$/, "");
  return line.trim().slice(0, SIGNATURE_LIMIT).toWellFormed();
}
