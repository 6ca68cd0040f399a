(function_definition name: (_) @name) @function
(program (variable_assignment name: (variable_name) @name) @variable)
(program (declaration_command (variable_assignment name: (variable_name) @name) @variable))

((command name: (command_name) @_call . argument: (_) @import) (#any-of? @_call "source" "."))
