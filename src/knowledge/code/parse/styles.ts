import { branch, type Form, type Rule, type Style, token, without } from "./canonical.ts";

/** The tree keeps the grouping, so the parentheses themselves say nothing. */
export const dropParentheses: Rule = ({ parts }) => without(parts, "(", ")");

export function dropping(...types: string[]): Rule {
  return ({ type, parts, text }) => [branch(type, without(parts, ...types), text)];
}

/** `0XFF`, `1.50` and `.5E+3` become `0xff`, `1.5` and `0.5e3`. */
export const plainNumber: Rule = ({ type, text }) => {
  const lower = text.toLowerCase();
  const [, whole, fraction = "", rest = ""] = /^([\d_]*)\.([\d_]*)(.*)$/.exec(lower) ?? [];
  const decimal = whole === undefined ? lower : `${whole || 0}.${fraction.replace(/(?<!0)0+$/, "")}${rest}`;
  return [token(type, lower.startsWith("0x") ? lower : decimal.replace(/e\+?(-?)0*(?=\d)/, "e$1"))];
};

export function unescapeQuotes(text: string): string {
  return text.replace(/\\([\s\S])/g, (whole, next) => (next === '"' || next === "'" ? next : whole));
}

/** In Ruby, PHP and shell, single and double quotes are equivalent only if the string has no expansion or escape. */
function eitherQuote(expands: RegExp): Rule {
  return (form) => {
    const content = /^(["'])([\s\S]*)\1$/.exec(form.text)?.[2];
    return content === undefined || expands.test(content) ? [form] : [token("string", `"${content}"`)];
  };
}

const MACRO_TOKEN = /\/\*[\s\S]*?(?:\*\/|$)|\/\/.*|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|\w+|\+\+|--|&&|\S/g;

// The grammar leaves a macro's body as one piece of text.
const macroTokens: Rule = ({ type, text }) => {
  const tokens = text.replaceAll("\\\n", "").match(MACRO_TOKEN) ?? [];
  return tokens.filter((word) => !/^\/[*/]/.test(word)).map((word) => token(type, word));
};

// clang-format breaks a long literal into adjacent ones.
const joinLiterals: Rule = (form) => {
  const joined: Form[] = [];
  for (const part of form.parts) {
    const last = joined.at(-1);
    if (last?.type === "string_literal" && part.type === last.type && part.text.startsWith('"')) {
      joined[joined.length - 1] = token(last.type, last.text.slice(0, -1) + part.text.slice(1));
    } else joined.push(part);
  }
  return joined.length === 1 ? joined : [branch(form.type, joined)];
};

const directive: Rule = ({ type, text }) => [token(type, text.replace(/\s/g, ""))];
const DIRECTIVES = ["define", "include", "if", "ifdef", "ifndef", "else", "elif", "elifdef", "elifndef", "endif"];

export const C_STYLE: Style = {
  semicolons: "significant",
  sorted: ["preproc_include", "using_declaration"],
  tokenize: macroTokens,
  rules: {
    ...Object.fromEntries(DIRECTIVES.map((name) => [`#${name}`, directive])),
    preproc_directive: directive,
    preproc_arg: macroTokens,
    parenthesized_expression: dropParentheses,
    string_literal: ({ type, text }) => [token(type, text)],
    concatenated_string: joinLiterals,
  },
};

export const GO_STYLE: Style = {
  semicolons: "optional",
  sorted: ["import_spec"],
  rules: {
    parenthesized_expression: dropParentheses,
    parenthesized_type: dropParentheses,
    empty_statement: () => [],
    int_literal: plainNumber,
    float_literal: plainNumber,
    imaginary_literal: plainNumber,
    // gofmt turns the result list `(error)` into `error`.
    parameter_declaration: (form) => (form.parts.length === 1 ? form.parts : [form]),
    parameter_list: (form) => (form.parts.length === 3 ? form.parts.slice(1, 2) : [form]),
  },
};

/** A text block's value leaves out the indentation that all its lines share. */
function dedent(block: string): string {
  const [first, ...lines] = block.split("\n");
  const margin = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return [first, ...lines.map((line) => line.slice(margin))].join("\n");
}

// Java's formatters break a long literal into a sum of literals.
const joinSum: Rule = (form) => {
  const [left, operator, right] = form.parts;
  if (!left || operator?.type !== "+" || right?.type !== "string_literal") return [form];
  const last = left.parts[1]?.type === "+" ? left.parts[2] : left;
  if (last?.type !== right.type) return [form];
  const joined = token(right.type, last.text.slice(0, -1) + right.text.slice(1));
  return [last === left ? joined : branch(left.type, left.parts.with(2, joined))];
};

/** Java and C#. */
export const MANAGED_STYLE: Style = {
  semicolons: "significant",
  sorted: ["import_declaration", "using_directive"],
  rules: {
    parenthesized_expression: dropParentheses,
    string_literal: ({ type, text }) => [token(type, text.startsWith('"""') ? dedent(text) : text)],
    binary_expression: joinSum,
  },
};

export const RUBY_STYLE: Style = {
  semicolons: "optional",
  rules: {
    string: eitherQuote(/\\|#[{$@]/),
    empty_statement: () => [],
    argument_list: dropping("(", ")"),
    method_parameters: dropping("(", ")"),
    parenthesized_statements: (form) => (form.parts.length === 3 ? dropParentheses(form) : [form]),
  },
};

export const PHP_STYLE: Style = {
  semicolons: "significant",
  sorted: ["namespace_use_declaration"],
  rules: {
    parenthesized_expression: dropParentheses,
    string: eitherQuote(/[\\$]/),
    encapsed_string: eitherQuote(/[\\$]/),
  },
};

export const SHELL_STYLE: Style = {
  semicolons: "optional",
  rules: { string: eitherQuote(/[\\$`]/), raw_string: eitherQuote(/[\\$`]/) },
};
