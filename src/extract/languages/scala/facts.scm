[(package_clause) (package_object) (import_declaration)] @custom

; Definitions
[(class_definition) (object_definition) (trait_definition) (enum_definition)] @custom
[(function_definition) (function_declaration) (simple_enum_case) (full_enum_case) (instance_expression (template_body))] @custom
(type_definition name: (_) @name type: (_)? @type) @definition.type
(given_definition name: (_) @name return_type: (_) @type) @definition.constant
(call_expression function: (call_expression function: (identifier) @_runner arguments: (arguments . (string) @name)) arguments: (_) @body
  (#any-of? @_runner "test" "it" "property" "scenario")) @definition.test
(call_expression function: (call_expression function: (identifier) @_runner arguments: (arguments . (string) @name)) arguments: (_) @body
  (#any-of? @_runner "describe" "suite" "feature")) @definition.suite
(infix_expression left: [(string) @name (infix_expression right: (string) @name)] operator: (identifier) @_runner right: (_) @body
  (#eq? @_runner "in")) @definition.test
(infix_expression left: (string) @name operator: (identifier) @_runner right: (block) @body (#any-of? @_runner "should" "must" "when" "can")) @definition.suite
[(comment) (block_comment)] @comment
(annotation) @attribute
(annotation name: (_) @mark.test (#eq? @mark.test "Test"))
(object_definition body: (template_body (function_definition name: (_) @mark.static)))

; Scopes and the names they bind
(extension_definition parameters: (parameters (parameter type: (_) @owner))) @scope.extension
(lambda_expression) @scope.function
[(block) (indented_block) (case_clause) (for_expression)] @scope
(type_parameters name: (identifier) @parameter.type)
(call_expression function: (_) @value arguments: (arguments (lambda_expression parameters: (identifier) @name) @callback) @arguments)
[(parameter name: (_) @name type: (_) @type) (class_parameter name: (_) @name type: (_) @type) (binding name: (_) @name type: (_)? @type)] @parameter
(lambda_expression parameters: (identifier) @parameter)
[(val_definition pattern: (_) @name type: (_)? @type value: (_) @value) (var_definition pattern: (_) @name type: (_)? @type value: (_) @value)
 (val_declaration name: (_) @name type: (_) @type) (var_declaration name: (_) @name type: (_) @type)] @variable
(typed_pattern pattern: (identifier) @variable.local type: (_) @type)
(enumerator . (_) @variable.local "<-" . (_) @items)
[(case_clause pattern: (_) @variable.local) (enumerator . (_) @variable.local "=")]

; References
(extends_clause type: [(type_identifier) (generic_type) (stable_type_identifier)] @inherits)
(call_expression function: [(identifier) (field_expression) (generic_function)] @call arguments: (_) @arguments)
(arguments (assignment_expression left: (identifier) @ignore))
(instance_expression) @call.whole
(infix_expression operator: (identifier)) @custom
[(field_expression) (stable_type_identifier) (stable_identifier) (identifier) (type_identifier)] @mention
