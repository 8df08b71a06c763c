; Definitions

[(class) (module)] @custom
(method name: (_) @name parameters: (_)? @parameters body: (_)? @body) @definition.function
(singleton_method name: (_) @name parameters: (_)? @parameters body: (_)? @body) @definition.function
(call method: (identifier) @_word
  (#match? @_word "^(require(_relative)?|include|prepend|extend|attr_(reader|writer|accessor)|belongs_to|has_(one|many)|scope|let!?|subject|helper_method|validate|(before|after|around)_\\w+|describe|context|feature|it|specify|scenario|test)$")) @custom

(comment) @comment
[(singleton_method name: (_) @mark.static) (singleton_class body: (body_statement (method name: (_) @mark.static)))]
(method name: (_) @mark.test_name (#match? @mark.test_name "^test_"))
[(method body: (body_statement (_) @return .)) (singleton_method body: (body_statement (_) @return .))
 (return (argument_list . (_) @return))]

; Scopes and the names they bind

[(block) (do_block) (lambda)] @scope
[(method_parameters) (block_parameters) (lambda_parameters)] @parameter
[(assignment left: [(instance_variable) (class_variable)] @name right: (_) @value) (operator_assignment left: [(instance_variable) (class_variable)] @name right: (_) @value)] @field
(assignment left: (constant) @name right: (_) @value) @variable.constant
[(assignment left: (identifier) @name right: (_) @value) (operator_assignment left: (identifier) @name right: (_) @value)] @variable.hoisted
[(left_assignment_list) (exception_variable)] @variable.local
(for pattern: (_) @variable.local)

; References

(superclass (_) @inherits)
(undef) @ignore
[(alias) (block_argument (simple_symbol))] @custom
(assignment left: (call) @custom)
[(call) (super)] @custom
(scope_resolution) @mention
[(constant) (instance_variable) (class_variable)] @mention
((identifier) @call.whole (#eq? @call.whole "new"))
(identifier) @call
