(class name: (_) @name) @class
(module name: (_) @name) @module
(class body: (_ (method name: (_) @name) @method))
(module body: (_ (method name: (_) @name) @method))
(method name: (_) @name) @function
(singleton_method name: (_) @name) @method
(assignment left: (constant) @name) @constant
(program (assignment left: [(identifier) (global_variable)] @name) @variable)

((call !receiver method: (identifier) @_call arguments: (argument_list . (string) @import))
  (#eq? @_call "require_relative") (#set! prefix "./"))
((call !receiver method: (identifier) @_call arguments: (argument_list . (string) @import)) (#any-of? @_call "require" "load"))
