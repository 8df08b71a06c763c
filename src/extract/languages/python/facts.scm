[(import_statement) (import_from_statement)] @custom
(future_import_statement) @ignore

; Definitions

(class_definition name: (identifier) @name body: (_) @body) @definition.class
(function_definition name: (identifier) @name return_type: (_)? @type body: (_) @body) @definition.function
(type_alias_statement left: (type (identifier) @name) right: (_) @type) @definition.type

(decorator) @attribute
(comment) @comment
(class_definition body: (block . (expression_statement . (string) @mark.doc)))
(function_definition body: (block . (expression_statement . (string) @mark.doc)))
(function_definition name: (identifier) @mark.test_name (#match? @mark.test_name "^test"))
(decorator [(identifier) (attribute)] @mark.property (#match? @mark.property "property$"))
(decorator [(identifier) (attribute)] @mark.secondary (#match? @mark.secondary "(^|\\.)overload$|\\.(setter|deleter)$"))
(decorator [(attribute) (identifier) (call)] @mark.fixture (#match? @mark.fixture "^(\\w+\\.)?fixture\\b"))
(decorator (call) @mark.automatic (#match? @mark.automatic "autouse ?= ?True"))
(return_statement (_) @return)
(yield . "yield" . (_) @return.yielded)

; Scopes and the names they bind

(lambda body: (_) @body) @scope.function
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope

(type_parameter (type (constrained_type . (type (identifier) @name) . (type) @type))) @parameter.type
[(function_definition type_parameters: (type_parameter (type . (identifier) @parameter.type)))
 (class_definition type_parameters: (type_parameter (type . (identifier) @parameter.type)))]
(function_definition name: (identifier) @_test (#match? @_test "^test")) @custom
(decorated_definition (decorator) @_maker definition: (function_definition) @custom (#match? @_maker "^@(\\w+\\.)?fixture\\b"))
(typed_parameter . (identifier) @name type: (_) @type) @parameter
(typed_default_parameter name: (identifier) @name type: (_) @type) @parameter
[(parameters) (lambda_parameters)] @parameter

([(if_statement condition: (call function: (identifier) @_check arguments: (argument_list . (identifier) @name . (_) @type))
    consequence: (_) @scope.narrowed)
  (elif_clause condition: (call function: (identifier) @_check arguments: (argument_list . (identifier) @name . (_) @type))
    consequence: (_) @scope.narrowed)]
  (#eq? @_check "isinstance"))

(global_statement (identifier) @variable.outer)
(nonlocal_statement (identifier) @variable.outer)

(assignment left: (attribute object: (identifier) @_self attribute: (identifier) @name) type: (_)? @type right: (_)? @value
  (#eq? @_self "self")) @field
(pattern_list (attribute object: (identifier) @_self attribute: (identifier) @name) @field (#eq? @_self "self"))
(assignment left: (_) @name type: (_)? @type right: (_)? @value) @variable
(named_expression name: (identifier) @name value: (_) @value) @variable.local
[(for_statement left: (_) @variable.local) (for_in_clause left: (_) @variable.local)] @value
(with_item value: (as_pattern alias: (_) @variable.local)) @value
(except_clause (as_pattern . [(identifier) (attribute)] @type alias: (_) @variable.local))
(as_pattern_target) @variable.local
(case_clause (case_pattern) @variable.local)
(decorated_definition (decorator) @_maker definition: (class_definition body: (_) @custom)
  (#match? @_maker "^@(\\w+\\.)?(dataclass|define|frozen|attrs?\\.s)\\b"))

; References

(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call)] @inherits))
(keyword_argument name: (identifier) @ignore)
(call function: (_) @call arguments: (_) @arguments)
(attribute) @mention
(identifier) @mention
