// A definition's logic: its syntax without what cannot change how it behaves.
import { branch, type Rule, type Style } from "./canonical.ts";

const nothing: Rule = () => [];

/** Drops the part that follows a marker, and the marker: the `: int` of a parameter, or the `-> int` of a function. */
function withoutTypeAfter(marker: string, plainType?: string): Rule {
  return ({ type, parts, text }) => {
    const at = parts.findIndex((part) => part.type === marker);
    const left = at < 0 ? parts : parts.toSpliced(at, 2);
    return left.length === 1 ? left : [branch(plainType ?? type, left, text)];
  };
}

/** By node type. The grammars share no name among these that means something else in another. */
const IGNORED: Record<string, Rule> = {
  // TypeScript
  type_annotation: nothing,
  type_predicate_annotation: nothing,
  type_arguments: nothing,
  type_parameters: nothing,
  accessibility_modifier: nothing,
  export: nothing,
  as_expression: ({ parts }) => parts.slice(0, 1),
  satisfies_expression: ({ parts }) => parts.slice(0, 1),
  non_null_expression: ({ parts }) => parts.slice(0, 1),
  // Python
  typed_parameter: withoutTypeAfter(":"),
  typed_default_parameter: withoutTypeAfter(":", "default_parameter"),
  function_definition: withoutTypeAfter("->"),
  assignment: withoutTypeAfter(":"),
  // Rust and Java
  visibility_modifier: nothing,
  where_clause: (form) => (form.text.includes(":") ? [] : [form]),
  attribute_item: (form) =>
    /^#\[(?:inline|must_use|allow|expect|doc|track_caller|cold|deprecated)\b/.test(form.text) ? [] : [form],
  marker_annotation: (form) => (/^@(?:Override|Deprecated|Nullable|No[nt]Null)$/i.test(form.text) ? [] : [form]),
  annotation: (form) => (form.text.startsWith("@SuppressWarnings") ? [] : [form]),
  final: nothing,
  modifiers: ({ parts }) => parts,
};

/** The style that hashes only logic. The definition's own name is left out, so that a rename can be recognised. */
export function logicStyle(style: Style, name: string, keepsTypes: boolean): Style {
  const rules = { ...style.rules };
  for (const [type, ignore] of keepsTypes ? [] : Object.entries(IGNORED)) {
    const own = style.rules[type];
    rules[type] = own ? (form) => own(form).flatMap((each) => (each.type === type ? ignore(each) : each)) : ignore;
  }
  const statement = style.rules.expression_statement;
  if (statement) rules.expression_statement = (form) => statement(form).filter(({ type }) => type !== "docstring");
  for (const type of [
    "identifier",
    "type_identifier",
    "property_identifier",
    "field_identifier",
    "constant",
    "name",
    "word",
  ]) {
    const own = style.rules[type];
    rules[type] = (form) => (form.text === name ? [branch("self", [])] : (own?.(form) ?? [form]));
  }
  return { ...style, rules };
}
