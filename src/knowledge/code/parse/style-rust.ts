import { branch, byKey, type Form, type Rule, type Style, token, without } from "./canonical.ts";
import { dropParentheses, dropping } from "./styles.ts";

const JUMPS = new Set(["return_expression", "break_expression", "continue_expression"]);

// rustfmt adds and removes the braces around a lone expression in a match arm or a closure.
function unbraced(form: Form): Form {
  let inner = form;
  while (inner.type === "block" && inner.parts.length === 3 && inner.parts[1]) {
    if (inner.parts[1].parts.at(-1)?.type === ";") break;
    inner = inner.parts[1];
  }
  return inner;
}

const bodyInBraces: Rule = ({ type, parts }) => [branch(type, parts.map(unbraced))];

// A semicolon discards a value, except after a jump, which has none.
const statement: Rule = (form) => {
  const [expression, semicolon] = form.parts;
  return expression && (!semicolon || JUMPS.has(expression.type)) ? [expression] : [form];
};

// `(a,)` is a tuple and `(a)` is not.
const tuple: Rule = (form) => {
  const items = without(form.parts, "(", ")", ",");
  return items.length === 1 && form.parts.length === 3 ? items : [branch(form.type, items)];
};

export const RUST_STYLE: Style = {
  semicolons: "significant",
  keepsComma: ["tuple_pattern", "tuple_type"],
  sorted: ["use_declaration", "mod_item", "extern_crate_declaration"],
  rules: {
    parenthesized_expression: dropParentheses,
    tuple_pattern: tuple,
    tuple_type: tuple,
    match_arm: bodyInBraces,
    closure_expression: bodyInBraces,
    expression_statement: statement,
    or_pattern: ({ type, parts }) => {
      const options = without(parts, "|").flatMap((part) => (part.type === type ? part.parts : [part]));
      return options.length === 1 ? options : [branch(type, options)];
    },
    where_clause: dropping(","),
    use_list: ({ type, parts }) => [branch(type, without(parts, ",").sort(byKey))],
    extern_modifier: (form) => [
      form.parts.length === 1 ? token(form.type, 'extern "C"') : token(form.type, form.text.replace(/\s+/g, " ")),
    ],
    // After a backslash, a string skips the line break and the indentation that follows.
    string_literal: ({ type, text }) => [token(type, text.replace(/\\\n\s*|(\\[\s\S])/g, "$1"))],
  },
};
