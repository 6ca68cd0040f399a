// jsonc-parser's own `modify` reflows neighbouring lines and drops the comments next to a removed member,
// so its syntax tree only locates the splices made here.
import { findNodeAtLocation, type Node, type ParseError, parse, parseTree, printParseErrorCode } from "jsonc-parser";
import { type Dialect, type KeyPath, lineEnding, wrapped } from "./dialect.ts";

const LENIENT = { allowTrailingComma: true };
const COMMENT = /\/\/[^\r\n]*|\/\*[\s\S]*?\*\//g;

export const json: Dialect = {
  parse(text) {
    if (!text.trim()) return {};
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, LENIENT);
    const [first] = errors;
    if (!first) return value;
    throw new Error(`${printParseErrorCode(first.error)} on line ${text.slice(0, first.offset).split("\n").length}`);
  },

  set(given, path, value) {
    const text = given.trim() ? given : "{}\n";
    const existing = nodeAt(text, path);
    if (existing) return splice(text, existing.offset, endOf(existing), JSON.stringify(value));
    const parent = nodeAt(text, path.slice(0, -1));
    if (!parent) return json.set(text, path.slice(0, -1), wrapped(path.at(-1), value));
    return addMember(text, parent, parent.type === "object" ? `${JSON.stringify(path.at(-1))}: ` : "", value);
  },

  remove(text, path) {
    const node = nodeAt(text, path);
    const member = node?.parent?.type === "property" ? node.parent : node;
    return member?.parent ? removeMember(text, member.parent, member) : text;
  },
};

function addMember(text: string, parent: Node, label: string, value: unknown): string {
  const last = parent.children?.at(-1);
  const close = endOf(parent) - 1;
  const tail = text.slice(0, close).trimEnd().length;
  const hasTrailingComma = last !== undefined && commaBetween(text, endOf(last), close) >= 0;
  let addition: string;
  if (last && isInline(text, parent)) {
    addition = ` ${label}${JSON.stringify(value)}`;
  } else {
    const outer = lineEnding(text) + indentAt(text, parent.offset);
    const inner = last ? lineEnding(text) + indentAt(text, last.offset) : outer + indentUnit(text);
    addition = inner + label + JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", inner);
    if (isInline(text, parent)) return splice(text, tail, close, addition + outer);
  }
  const added = splice(text, tail, tail, hasTrailingComma ? `${addition},` : addition);
  return last && !hasTrailingComma ? splice(added, endOf(last), endOf(last), ",") : added;
}

function removeMember(text: string, parent: Node, member: Node): string {
  const siblings = parent.children ?? [];
  const index = siblings.indexOf(member);
  const previous = siblings[index - 1];
  const close = endOf(parent) - 1;
  const commaAfter = commaBetween(text, endOf(member), siblings[index + 1]?.offset ?? close);
  const commaBefore = previous && commaAfter < 0 ? commaBetween(text, endOf(previous), member.offset) : -1;
  const head = withoutCharacter(text.slice(0, member.offset), commaBefore);
  const rest = withoutCharacter(text.slice(endOf(member)), commaAfter - endOf(member));
  if (siblings.length === 1 && head.trimEnd().length === parent.offset + 1 && /^\s*[\]}]/.test(rest)) {
    return head.trimEnd() + rest.trimStart();
  }
  // Pulling the rest of this line up could put it inside a line comment.
  const sharesItsLine = /\n[ \t]*$/.test(head.slice(parent.offset)) && !/^[ \t]*\r?\n/.test(rest);
  return sharesItsLine ? head + rest.trimStart() : head.trimEnd() + rest;
}

function nodeAt(text: string, path: KeyPath): Node | undefined {
  const root = parseTree(text, [], LENIENT);
  return root && findNodeAtLocation(root, path);
}

function commaBetween(text: string, start: number, end: number): number {
  const gap = text.slice(start, end).replace(COMMENT, (comment) => " ".repeat(comment.length));
  return gap.includes(",") ? start + gap.indexOf(",") : -1;
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

function isInline(text: string, node: Node): boolean {
  return !text.slice(node.offset, endOf(node)).includes("\n");
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, start: number, end: number, insertion: string): string {
  return text.slice(0, start) + insertion + text.slice(end);
}

function withoutCharacter(text: string, index: number): string {
  return index < 0 ? text : splice(text, index, index + 1, "");
}
