; Shared by JavaScript, TypeScript and TSX. The capture names are explained in src/code/parse/definitions.ts.
(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @class
(method_definition name: (_) @name) @method
(pair key: (_) @name value: [(arrow_function) (function_expression) (generator_function)]) @method

(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression) (generator_function)]) @function
(variable_declarator name: (identifier) @name value: (class)) @class
(export_statement value: (function_expression name: (_) @name) @function)
(export_statement value: (class name: (_) @name) @class)

; `module.exports = function parse() {}`
(assignment_expression
  left: (member_expression) @_target
  right: [(function_expression name: (_) @name) (generator_function name: (_) @name)]
  (#eq? @_target "module.exports")) @function
(assignment_expression left: (member_expression) @_target right: (class name: (_) @name) (#eq? @_target "module.exports")) @class

; `exports.parse = …` and `Parser.prototype.parse = …`
(assignment_expression
  left: (member_expression object: (_) @_owner property: (_) @name)
  right: [(arrow_function) (function_expression) (generator_function)]
  (#any-of? @_owner "exports" "module.exports")) @function
(assignment_expression
  left: (member_expression object: (_) @owner property: (_) @name)
  right: [(arrow_function) (function_expression) (generator_function)]
  (#not-eq? @owner "module")) @method
(assignment_expression
  left: (member_expression object: (_) @_owner property: (_) @name)
  (#any-of? @_owner "exports" "module.exports")) @variable

; A binding of `require(…)` is an import, not a definition.
(variable_declarator
  value: [(call_expression function: (identifier) @_call)
          (member_expression object: (call_expression function: (identifier) @_call))]
  (#eq? @_call "require")) @local
(lexical_declaration "const" (variable_declarator name: (identifier) @name) @constant)
(variable_declarator name: (identifier) @name) @variable
(variable_declarator
  name: (object_pattern [(shorthand_property_identifier_pattern) @name (pair_pattern value: (identifier) @name)])) @variable

; A function that is called on the spot wraps a module: what it holds is not local.
(call_expression function: (parenthesized_expression [(arrow_function) (function_expression)] @transparent))
(parenthesized_expression (call_expression function: (function_expression) @transparent))
[(arrow_function) (function_expression) (generator_function) (class_static_block)
 (for_statement) (for_in_statement) (while_statement)] @local

(import_statement source: (_) @import)
(import_statement (import_clause (identifier) @import.name) source: (_) @import)
(import_statement (import_clause (named_imports (import_specifier name: (_) @import.name))) source: (_) @import)
(export_statement source: (_) @import)
(call_expression function: (import) arguments: (arguments . (string) @import))
(call_expression function: (identifier) @_call arguments: (arguments . (string) @import) (#eq? @_call "require"))
