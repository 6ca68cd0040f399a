import type { Node } from "web-tree-sitter";

const NAME_LIMIT = 300;

/** The plain names in a written one: `*Stack[T]` is Stack, `io::Reader<T>::read` is io, Reader, read. */
export function namePath(node: Node): string[] {
  const written = node.text.slice(0, NAME_LIMIT);
  if (/^[\w$#]+$/.test(written)) return [written];
  if (node.type === "string") return [written.slice(1, -1)];
  if (node.type === "computed_property_name" || node.type === "operator") return [written.replace(/\s/g, "")];
  const operator = /\boperator\b[\s\S]*/.exec(written);
  let plain = written.slice(0, operator?.index).replace(/&\s*(?:'\w+\s+)?(?:mut\s+)?|\bdyn\s+/g, "");
  for (let before = ""; before !== plain; ) {
    before = plain;
    plain = plain.replace(/<[^<>]*>|(?<=\w)\[[^[\]]*\]/g, "");
  }
  const path = plain
    .replace(/[\s*()]/g, "")
    .split(/::|\./)
    .filter((part) => part && part !== "prototype");
  return operator ? [...path, operator[0].replace(/\s+(?=\W)/g, "")] : path;
}

/** Finds the name in a C declarator, and tells a function, `*f(void)`, from a pointer to one, `(*f)(void)`. */
export function unwrapDeclarator(declarator: Node): { name: Node; isFunction: boolean } {
  let name = declarator;
  let isFunction = false;
  while (name.type.endsWith("_declarator")) {
    const inner = name.childForFieldName("declarator") ?? name.firstNamedChild;
    if (!inner) break;
    if (name.type !== "parenthesized_declarator") isFunction = name.type === "function_declarator";
    name = inner;
  }
  return { name, isFunction };
}
