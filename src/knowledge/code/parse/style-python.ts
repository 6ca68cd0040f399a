import { branch, type Form, type Rule, type Style, token, without } from "./canonical.ts";
import { dropParentheses, dropping, plainNumber, unescapeQuotes } from "./styles.ts";

/** `a, b` and `(a, b)` are one tuple, while `(a)` is no tuple at all. */
const tuple: Rule = ({ parts }) => {
  const items = without(parts, "(", ")", ",");
  return items.length === 1 && !parts.some(({ type }) => type === ",") ? items : [branch("tuple", items)];
};

const string: Rule = ({ type, parts }) => {
  const letters = (parts[0]?.text ?? "").toLowerCase().replace(/[u"']/g, "");
  const content = parts.slice(1, -1).map((part) => {
    if (part.type !== "string_content") return part;
    return token(part.type, letters.includes("r") ? part.text : unescapeQuotes(part.text).replace(HEX_ESCAPE, lower));
  });
  return [branch(type, [token("prefix", [...letters].sort().join("")), ...content])];
};

/** A long string may be split over lines at any point. */
const concatenation: Rule = (form) => {
  const prefixes = [...new Set(form.parts.map(({ parts }) => parts[0]?.text ?? ""))].sort();
  if (prefixes.length > 1 && prefixes.join() !== ",f") return [form];
  const joined = [token("prefix", prefixes.join(""))];
  for (const part of form.parts.flatMap(({ parts }) => parts.slice(1))) {
    const continues = part.type === "string_content" && joined.at(-1)?.type === part.type;
    joined.push(continues ? token(part.type, joined.pop()?.text + part.text) : part);
  }
  return [branch("string", joined)];
};

const HEX_ESCAPE = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})/g;

function lower(text: string): string {
  return text.toLowerCase();
}

// Black re-indents and trims a string that stands alone.
const statement: Rule = (form) => {
  const [only] = form.parts;
  if (form.parts.some(({ type }) => type === ",")) return [branch(form.type, tuple(form))];
  if (form.parts.length !== 1 || only?.type !== "string") return [form];
  const words = only.parts.slice(1).flatMap((part): Form[] => {
    if (part.type !== "string_content") return [part];
    return (part.text.match(/\S+/g) ?? []).map((word) => token("word", word));
  });
  return [branch("docstring", words)];
};

// `a[1,]` indexes with a tuple, but the comma of `a[1, 2,]` adds nothing.
const subscript: Rule = (form) => {
  const commas = form.parts.filter(({ type }) => type === ",").length;
  return [commas > 1 && form.parts.at(-2)?.type === "," ? branch(form.type, form.parts.toSpliced(-2, 1)) : form];
};

function listing(...punctuation: string[]): Rule {
  return ({ type, parts }) => {
    const items = without(parts, ...punctuation).flatMap((part) => (part.type === "tuple" ? part.parts : [part]));
    return [branch(type, items)];
  };
}

export const PYTHON_STYLE: Style = {
  semicolons: "optional",
  keepsComma: ["tuple", "tuple_pattern", "expression_list", "pattern_list", "subscript", "expression_statement"],
  rules: {
    parenthesized_expression: dropParentheses,
    tuple,
    tuple_pattern: tuple,
    expression_list: tuple,
    pattern_list: tuple,
    subscript,
    // `f((x for x in y))` is `f(x for x in y)`.
    argument_list: (form) =>
      form.parts.length === 3 && form.parts[1]?.type === "generator_expression" ? form.parts.slice(1, 2) : [form],
    string,
    concatenated_string: concatenation,
    expression_statement: statement,
    integer: plainNumber,
    float: plainNumber,
    import_from_statement: dropping("(", ")"),
    future_import_statement: dropping("(", ")"),
    with_clause: dropping("(", ")"),
    delete_statement: listing(","),
    // Annotations parse as types or as expressions, depending on the parentheses around them.
    type: ({ parts }) => parts,
    union_type: ({ parts }) => flatUnion(parts),
    binary_operator: (form) => (form.parts[1]?.type === "|" ? flatUnion(form.parts) : [form]),
    generic_type: ({ parts }) =>
      subscript(
        branch(
          "subscript",
          parts.flatMap((part) => (part.type === "type_parameter" ? part.parts : [part])),
        ),
      ),
    member_type: ({ parts }) => [branch("attribute", parts)],
    // `class A():` is `class A:`.
    class_definition: ({ type, parts }) => [
      branch(
        type,
        parts.filter((part) => part.type !== "argument_list" || part.parts.length > 2),
      ),
    ],
  },
};

function flatUnion(parts: Form[]): Form[] {
  return [
    branch(
      "union",
      parts.flatMap((part) => (part.type === "union" ? part.parts : [part])),
    ),
  ];
}
