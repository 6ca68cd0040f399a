; Shared by C and C++. A name can lie under any number of pointers and arrays, so code unwraps @declarator.
(function_definition declarator: (_) @declarator) @function
(type_definition declarator: (_) @declarator) @type
(declaration declarator: (_) @declarator) @variable
(struct_specifier name: (_) @name body: (_)) @struct
(union_specifier name: (_) @name body: (_)) @struct
(enum_specifier name: (_) @name body: (_)) @enum
(enumerator name: (_) @name) @constant
(preproc_def name: (_) @name) @macro
(preproc_function_def name: (_) @name) @macro
(compound_statement) @local

(preproc_include path: [(string_literal) (system_lib_string)] @import)
