[(package_header) (import)] @custom

; Definitions

(class_declaration "interface" name: (_) @name (class_body)? @body) @definition.interface
(class_declaration name: (_) @name (enum_class_body) @body) @definition.enum
(class_declaration name: (_) @name (primary_constructor (class_parameters) @parameters) (class_body)? @body) @definition.class
[(class_declaration name: (_) @name (class_body)? @body) (object_declaration name: (_) @name (class_body)? @body)] @definition.class
(type_alias type: (identifier) @name "=" . (_) @type) @definition.type
[(function_declaration) (secondary_constructor) (object_literal) (property_declaration) (enum_entry)
 (constructor_delegation_call)] @custom
(delegation_specifier (constructor_invocation) @custom)
(_ (modifiers (platform_modifier) @_platform) (#eq? @_platform "actual")) @custom

[(line_comment) (block_comment)] @comment
(annotation) @attribute
(companion_object (class_body (function_declaration name: (_) @mark.static)))
(source_file (_ (modifiers (visibility_modifier) @mark.private (#eq? @mark.private "private"))))
(function_declaration (modifiers (annotation) @mark.test (#match? @mark.test "^@([\\w.]+\\.)?(Test|ParameterizedTest|RepeatedTest)\\b")))
(function_body "=" . (_) @return)

; Scopes and the names they bind

[(lambda_literal) (anonymous_function) (anonymous_initializer) (setter) (function_type)] @scope.function
[(block) (for_statement) (catch_block) (when_expression) (when_entry)] @scope

(call_expression (annotated_lambda)) @custom
(type_parameter (identifier) @name (user_type)? @type) @parameter.type
[(parameter (identifier) @name . (_) @type) (class_parameter ["val" "var"] (identifier) @name . (_) @type)] @parameter
(class_parameter (identifier) @ignore ":")
(for_statement (variable_declaration . (identifier) @variable.local) "in" . (_) @items)
(when_subject (variable_declaration . (identifier) @variable.local) . (_) @value)
(variable_declaration . (identifier) @variable.local . (_)? @type)
(catch_block (identifier) @variable.local . (_) @type)
(if_expression condition: (is_expression left: (identifier) @name "is" right: (_) @type) . (_) @scope.narrowed)

; References

(_ name: (_) (delegation_specifiers (delegation_specifier (constructor_invocation . (_) @inherits))))
(_ name: (_) (delegation_specifiers (delegation_specifier [(user_type) @implements (explicit_delegation . (_) @implements)])))
(value_argument . (identifier) @ignore "=")
(call_expression . (_) @call (value_arguments) @arguments)
[(infix_expression) (string_literal) (multiline_string_literal)] @custom
[(navigation_expression) (user_type)] @mention
(identifier) @mention
