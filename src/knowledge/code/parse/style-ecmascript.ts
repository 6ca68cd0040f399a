import { branch, type Form, type Rule, type Style, token } from "./canonical.ts";
import { dropParentheses, dropping, plainNumber, unescapeQuotes } from "./styles.ts";

const LOGICAL = new Set(["&&", "||", "??"]);
const JSX_SPACE = token("jsx_text", " ");

const unquotedKey: Rule = ({ type, parts }) => {
  const plain = parts.map((part, index) => {
    const isKey = part.type === "string" && (index === 0 || parts[index + 1]?.type === ":");
    return isKey ? token("property_identifier", part.text.slice(1, -1)) : part;
  });
  return [branch(type, plain)];
};

// Prettier drops the parentheses of `a && (b && c)` and `A | (B | C)`, which regroups them to the left.
const groupedLeft: Rule = (form) => {
  const [left, operator, right] = form.parts;
  // A union may open with its bar.
  if (!right) return form.parts.slice(-1);
  if (!left || !operator) return [form];
  const operands: Form[] = [];
  let rest: Form | undefined = right;
  for (; rest?.type === form.type && rest.parts[1]?.type === operator.type; rest = rest.parts[0]) {
    operands.push(...rest.parts.slice(2));
  }
  if (rest) operands.push(rest);
  return [operands.reduceRight((done, operand) => branch(form.type, [done, operator, operand]), left)];
};

// `(a?.b).c` throws where `a?.b.c` does not, so there the parentheses stay.
const ungroup: Rule = (form) =>
  dropParentheses(form).map((part) => (isOptionalChain(part) ? { ...part, type: "closed_chain" } : part));

function isOptionalChain(form: Form): boolean {
  for (let link: Form | undefined = form; link && /^(?:member|call|subscript)_/.test(link.type); link = link.parts[0]) {
    if (link.parts[1]?.text === "?.") return true;
  }
  return false;
}

const chainLink: Rule = (form) => {
  const endsChain = form.parts[0]?.type === "closed_chain" && form.parts[1]?.text !== "?.";
  return [endsChain ? branch("after_chain", form.parts) : form];
};

/** JSX ignores space that holds a line break, and Prettier moves words between lines and spaces into `{" "}`. */
const jsxChildren: Rule = ({ type, parts }) => {
  const words = parts.flatMap((child) => {
    if (child.type !== "jsx_text") return [child];
    return (child.text.match(/\S+/g) ?? []).map((word) => token(child.type, word));
  });
  return [branch(type, words)];
};

export const ECMASCRIPT_STYLE: Style = {
  semicolons: "optional",
  rules: {
    parenthesized_expression: ungroup,
    parenthesized_type: dropParentheses,
    member_expression: chainLink,
    subscript_expression: chainLink,
    string: ({ type, text }) => [token(type, `"${unescapeQuotes(text.slice(1, -1))}"`)],
    number: (form) => plainNumber(form).map(({ type, text }) => token(type, text.replace(/\.(?!\d)/, ""))),
    regex_flags: ({ type, text }) => [token(type, [...text].sort().join(""))],
    pair: unquotedKey,
    pair_pattern: unquotedKey,
    property_signature: unquotedKey,
    method_definition: unquotedKey,
    enum_assignment: unquotedKey,
    binary_expression: (form) => (LOGICAL.has(form.parts[1]?.type ?? "") ? groupedLeft(form) : [form]),
    union_type: groupedLeft,
    intersection_type: groupedLeft,
    sequence_expression: ({ type, parts }) => [
      branch(
        type,
        parts.flatMap((part) => (part.type === type ? part.parts : [part])),
      ),
    ],
    // `x => …` is `(x) => …`, and `new A` is `new A()`.
    required_parameter: (form) => (form.parts.length === 1 ? form.parts : [form]),
    formal_parameters: (form) => (form.parts.length === 3 ? form.parts.slice(1, 2) : [form]),
    new_expression: ({ type, parts }) => [
      branch(
        type,
        parts.filter((part) => part.type !== "arguments" || part.parts.length > 2),
      ),
    ],
    object_type: dropping(","),
    interface_body: dropping(","),
    program: dropping("empty_statement"),
    statement_block: dropping("empty_statement"),
    switch_case: dropping("empty_statement"),
    switch_default: dropping("empty_statement"),
    jsx_expression: (form) => (form.parts.length === 3 && form.parts[1]?.text === '" "' ? [JSX_SPACE] : [form]),
    jsx_element: jsxChildren,
  },
};
