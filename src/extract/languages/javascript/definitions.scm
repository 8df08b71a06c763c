; Shared by JavaScript and TypeScript. Comes after the patterns that are theirs alone.

(import_statement) @custom
(variable_declarator
  value: [(call_expression function: [(identifier) (import)] @_loader)
          (member_expression object: (call_expression function: (identifier) @_loader))
          (await_expression (call_expression function: (import) @_loader))]
  (#any-of? @_loader "require" "import")) @custom
(call_expression function: [(identifier) (import)] @_loader (#any-of? @_loader "require" "import")) @custom

(class_declaration name: (_) @name body: (_) @body) @definition.class
(export_statement "default" @name value: (class body: (_) @body)) @definition.class
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @definition.class
(assignment_expression left: (member_expression) right: (class name: (_) @name body: (_) @body)) @definition.class
(export_statement "default" @name value: [(object) (call_expression) (new_expression)] @value) @definition.variable
(export_statement "default" @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.function

(assignment_expression
  left: (member_expression object: (member_expression object: (identifier) @owner property: (_) @_prototype) property: (_) @name)
  right: (function_expression body: (_) @body)
  (#eq? @_prototype "prototype")) @definition.method
(program (expression_statement (assignment_expression
  left: (member_expression object: (identifier) @owner property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]
  (#not-eq? @owner "module")) @definition.method))
(pair key: [(property_identifier) (string)] @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.method

(call_expression
  function: (_) @_runner
  arguments: (arguments . [(string) (template_string)] @name [(arrow_function body: (_) @body) (function_expression body: (_) @body)])
  (#match? @_runner "^(Deno\\.)?(it|test|specify)(\\.(only|skip|concurrent|serial|each|for|runIf|skipIf)\\b|$)")) @definition.test
(call_expression
  function: (_) @_runner
  arguments: (arguments . [(string) (template_string)] @name [(arrow_function body: (_) @body) (function_expression body: (_) @body)])
  (#match? @_runner "^(test\\.)?(describe|suite|context)(\\.(only|skip|concurrent|serial|each|for|runIf|skipIf)\\b|$)")) @definition.suite

(export_statement) @custom
(assignment_expression left: (member_expression) @_target (#match? @_target "^(module\\.)?exports\\b")) @custom

(decorator) @attribute
(decorator (call_expression function: (identifier) @_maker) (#any-of? @_maker "Component" "Directive" "Pipe" "customElement")) @custom
(comment) @comment
(method_definition ["get" "set"] @mark.property)
(method_definition "set" @mark.secondary)
(method_definition "static" @mark.static)
(return_statement (_) @return)
(arrow_function body: (_) @return (#not-match? @return "^\\{"))

; Scopes and the names they bind

(arrow_function body: (_) @body) @scope.function
[(function_expression body: (_) @body)
 (function_declaration body: (_) @body)
 (generator_function body: (_) @body)
 (generator_function_declaration body: (_) @body)] @scope.unbound
(object (method_definition body: (_) @body) @scope.unbound)
[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @scope
(pair value: (object) @scope)
(arguments (object) @scope)
(array (object) @scope)

(formal_parameters) @parameter
(arrow_function parameter: (identifier) @parameter)
(function_expression name: (identifier) @variable.local)
(catch_clause parameter: (_) @variable.local)
(for_in_statement kind: _ left: (_) @variable.local operator: "of" right: (_) @items)
(for_in_statement kind: _ left: (_) @variable.local)
(for_in_statement !kind left: (_) @variable.assigned)
(if_statement
  condition: (parenthesized_expression (binary_expression left: (identifier) @name operator: "instanceof" right: (_) @type))
  consequence: (_) @scope.narrowed)
(variable_declaration (variable_declarator name: (_) @name value: (_)? @value) @variable.hoisted)
(variable_declarator name: (_) @name value: (_)? @value) @variable
(assignment_expression left: [(identifier) (array_pattern) (object_pattern)] @name right: (_) @value) @variable.assigned
(assignment_expression left: (member_expression object: (this) property: (_) @name) right: (_) @value) @field
(export_statement (lexical_declaration (variable_declarator value: (object
  [(shorthand_property_identifier) @name @value (pair key: (property_identifier) @name value: (identifier) @value)] @field))))

; References

(call_expression function: (_) @call)
(new_expression constructor: (_) @call)
(member_expression) @mention
[(identifier) (shorthand_property_identifier)] @mention
