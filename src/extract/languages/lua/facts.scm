[(function_declaration) (assignment_statement) (field value: (function_definition)) (chunk (return_statement))] @custom
(function_call name: (identifier) @_runner arguments: (arguments . (string) @name (function_definition) @body) (#any-of? @_runner "it" "test")) @definition.test
(function_call name: (identifier) @_runner arguments: (arguments . (string) @name (function_definition) @body) (#any-of? @_runner "describe" "context")) @definition.suite
(function_declaration name: (identifier) @mark.test_name (#match? @mark.test_name "^test"))
(comment) @comment
(block (return_statement (expression_list . (_) @return)))

(function_definition) @scope.function
[(block) (for_statement)] @scope
(parameters name: (_) @parameter)
[(for_generic_clause (variable_list name: (_) @variable.local)) (for_numeric_clause name: (_) @variable.local)]
(variable_declaration (variable_list name: (_) @variable))

(field . name: (identifier) @ignore)
(function_call name: (identifier) @_loader (#eq? @_loader "require")) @custom
(function_call name: (_) @call)
[(dot_index_expression) (identifier)] @mention
