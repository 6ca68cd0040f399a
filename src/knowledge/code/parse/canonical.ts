// Code is hashed as its syntax tree, not as its text. The tree already ignores layout and records precedence and
// Python's blocks, so a style only has to level the choices that a formatter makes between equivalent trees.
import type { Node } from "web-tree-sitter";

/** A syntax node with its formatting removed. Two forms mean the same exactly when their keys are equal. */
export interface Form {
  type: string;
  key: string;
  parts: Form[];
  /** A token's text, or a node's text as written. */
  text: string;
}

/** Rewrites a node into the forms, if any, that replace it in its parent. */
export type Rule = (form: Form) => Form[];

export interface Style {
  semicolons: "optional" | "significant";
  rules: Record<string, Rule>;
  /** Node types whose trailing comma means something, as in Python's `a[1,]`. Their rule decides about it. */
  keepsComma?: string[];
  /** Node types that formatters sort among their like neighbours. */
  sorted?: string[];
  /**
   * Hashes code with parse errors by its tokens, since such a tree's shape depends on layout. For languages in which
   * macros make errors common.
   */
  tokenize?: Rule;
}

const CLOSERS = new Set([")", "]", "}", ">", "|"]);
const SEPARATES_CLAUSES = new Set(["for_clause", "c_style_for_statement"]);
const SPACE_MATTERS = /^(?:string|.*_content|heredoc_body|format_specifier)$/;
const LONGEST_KEY = 200;

export function token(type: string, text: string): Form {
  return { type, key: `${text.length}:${text}`, parts: [], text };
}

export function branch(type: string, parts: Form[], text = ""): Form {
  const key = `${type}(${parts.map((part) => part.key).join("")})`;
  // Without this, every level of a deep tree would copy the text of all those below it.
  return { type, key: key.length > LONGEST_KEY ? `#${digest(key)}` : key, parts, text };
}

export function without(parts: Form[], ...types: string[]): Form[] {
  return parts.filter(({ type }) => !types.includes(type));
}

export function byKey(a: Form, b: Form): number {
  return a.key < b.key ? -1 : Number(a.key > b.key);
}

export function hashNodes(nodes: Node[], source: string, style: Style): string {
  const forms = nodes.flatMap((node) =>
    node.hasError && style.tokenize ? style.tokenize(token(node.type, node.text)) : formsOf(node, source, style),
  );
  return digest(branch("", forms).key);
}

export function hashPlainText(text: string): string {
  const lines = text.split("\n").map((line) => line.trimEnd());
  return digest(lines.join("\n").trimEnd());
}

// Hashes are stored and shared between machines, so the algorithm must be one with a fixed specification.
function digest(text: string): string {
  return Bun.hash.xxHash3(text).toString(16).padStart(16, "0");
}

interface OpenNode {
  type: string;
  start: number;
  end: number;
  /** Where the last child ended. */
  covered: number;
  parts: Form[];
}

// A cursor and a stack, because generated code nests deeper than the call stack allows.
function formsOf(node: Node, source: string, style: Style): Form[] {
  const cursor = node.walk();
  const root: OpenNode = { type: "", start: 0, end: 0, covered: node.startIndex, parts: [] };
  const open = [root];
  try {
    for (;;) {
      const { nodeType: type, startIndex: start, endIndex: end } = cursor;
      let parent = open.at(-1) ?? root;
      addUncovered(parent, start, source);
      parent.covered = end;
      if (!type.endsWith("comment") && type !== "line_continuation") {
        if (cursor.gotoFirstChild()) {
          open.push({ type, start, end, covered: start, parts: [] });
          continue;
        }
        // An anonymous token of pure space is a statement terminator, or one that the parser assumed.
        const text = source.slice(start, end);
        if (text.trim() || (text && cursor.nodeIsNamed)) addForm(parent, token(type, text), style);
      }
      while (parent === root || !cursor.gotoNextSibling()) {
        if (parent === root) return root.parts;
        cursor.gotoParent();
        const finished = close(parent, source, style);
        open.pop();
        parent = open.at(-1) ?? root;
        addForm(parent, finished, style);
      }
    }
  } finally {
    cursor.delete();
  }
}

/** Grammars hide some tokens, such as the text between a string's escapes. They are part of the code all the same. */
function addUncovered(node: OpenNode, until: number, source: string): void {
  if (until <= node.covered) return;
  const written = source.slice(node.covered, until);
  const text = SPACE_MATTERS.test(node.type) ? written : written.replaceAll("\\\n", "").trim();
  if (text) node.parts.push(token("hidden", text));
}

function addForm(parent: OpenNode, form: Form, style: Style): void {
  const rule = Object.hasOwn(style.rules, form.type) ? style.rules[form.type] : undefined;
  for (const part of rule ? rule(form) : [form]) parent.parts.push(part);
}

function close(node: OpenNode, source: string, style: Style): Form {
  addUncovered(node, node.end, source);
  const dropsSemicolons = style.semicolons === "optional" && !SEPARATES_CLAUSES.has(node.type);
  const dropsComma = !style.keepsComma?.includes(node.type);
  const parts = node.parts.filter(({ type }, index) => {
    if (type === ";") return !dropsSemicolons;
    if (type !== "," || !dropsComma) return true;
    const next = node.parts[index + 1];
    return next !== undefined && !CLOSERS.has(next.type);
  });
  return branch(node.type, style.sorted ? sortRuns(parts, style.sorted) : parts, source.slice(node.start, node.end));
}

function sortRuns(parts: Form[], sorted: string[]): Form[] {
  const runs: Form[][] = [];
  for (const part of parts) {
    const run = runs.at(-1);
    if (run?.[0]?.type === part.type && sorted.includes(part.type)) run.push(part);
    else runs.push([part]);
  }
  return runs.flatMap((run) => run.sort(byKey));
}
