; Functions that a module exports by assignment. Comes first, because some look like methods.

(assignment_expression
  left: (member_expression) @_target
  right: (function_expression name: (identifier) @name body: (_) @body)
  (#eq? @_target "module.exports")) @definition.function
(assignment_expression
  left: (member_expression object: (_) @_target property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression !name body: (_) @body)]
  (#eq? @_target "module")) @definition.function
(assignment_expression
  left: (member_expression object: (_) @_target property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]
  (#any-of? @_target "exports" "module.exports")) @definition.function
(assignment_expression
  left: (member_expression) @_target
  right: (object [(method_definition name: (_) @name body: (_) @body)
                  (pair key: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)])]
                 @definition.function)
  (#eq? @_target "module.exports"))

; Methods that a prototype gets all at once.
(call_expression function: (member_expression) @_assign
  arguments: (arguments . (member_expression object: (identifier) @owner property: (_) @_prototype)
    (object [(method_definition name: (_) @name body: (_) @body)
      (pair key: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)])] @definition.method))
  (#eq? @_assign "Object.assign") (#eq? @_prototype "prototype"))
(assignment_expression left: (member_expression object: (identifier) @owner property: (_) @_prototype)
  right: (object [(method_definition name: (_) @name body: (_) @body)
    (pair key: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)])] @definition.method)
  (#eq? @_prototype "prototype"))
