(class_specifier name: (_) @name body: (_)) @class
(alias_declaration name: (_) @name) @type
(concept_definition name: (_) @name) @type
(class_specifier body: (_ (field_declaration declarator: (_) @declarator) @field))
(struct_specifier body: (_ (field_declaration declarator: (function_declarator) @declarator) @field))
(namespace_definition name: (_) @owner) @namespace
