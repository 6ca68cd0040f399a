(function_definition name: (_) @name) @function
(class_declaration name: (_) @name) @class
(trait_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(enum_case name: (_) @name) @constant
(method_declaration name: (_) @name) @method
(const_element . (name) @name) @constant
(property_element (variable_name (name) @name)) @field
(program (expression_statement (assignment_expression left: (variable_name (name) @name)) @variable))
((function_call_expression function: (name) @_call arguments: (arguments . (argument (_ (string_content) @name)))) @constant
  (#eq? @_call "define"))
[(anonymous_function) (anonymous_class)] @local

(namespace_use_declaration (namespace_use_clause . [(name) (qualified_name)] @import))
(namespace_use_declaration (namespace_name) @import.base (namespace_use_group (namespace_use_clause . [(name) (qualified_name)] @import)))
(require_expression (_) @import)
(require_once_expression (_) @import)
(include_expression (_) @import)
(include_once_expression (_) @import)
