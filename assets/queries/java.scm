(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(method_declaration name: (_) @name) @method
(annotation_type_element_declaration name: (_) @name) @method
(constructor_declaration name: (_) @name) @method
(compact_constructor_declaration name: (_) @name) @method
(field_declaration declarator: (variable_declarator name: (_) @name) @field)
(constant_declaration declarator: (variable_declarator name: (_) @name) @constant)
(enum_constant name: (_) @name) @constant
[(static_initializer) (object_creation_expression)] @local

(import_declaration (scoped_identifier) @import .)
((import_declaration (scoped_identifier) @import (asterisk)) (#set! suffix ".*"))
