[(import_specification) (library_export) (part_directive) (part_of_directive)] @custom

; Definitions
(class_declaration name: (_) @name body: (_) @body) @definition.class
(mixin_declaration name: (_) @name body: (_) @body) @definition.trait
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(type_alias . (type_identifier) @name (type)? @type) @definition.type
[(function_signature) (getter_signature) (setter_signature) (constructor_signature) (constant_constructor_signature)
 (factory_constructor_signature) (redirecting_factory_constructor_signature) (enum_entry)] @custom
(call_expression function: (identifier) @_runner arguments: (arguments . (string_literal) @name (function_expression) @body)
  (#any-of? @_runner "test" "testWidgets")) @definition.test
(call_expression function: (identifier) @_runner arguments: (arguments . (string_literal) @name (function_expression) @body)
  (#eq? @_runner "group")) @definition.suite
[(comment) (documentation_comment)] @comment
(annotation) @attribute
(method_signature "static" @mark.static)
(setter_signature name: (_) @mark.secondary)
[(return_statement (_) @return) (function_body "=>" . (_) @return)]

; Scopes and the names they bind
(extension_declaration name: (_)? @_name class: (_) @owner body: (_) @body) @scope.extension
(function_expression body: (_) @body) @scope.function
[(block) (for_statement) (try_statement)] @scope
(type_parameter name: (_) @name bound: (_)? @type) @parameter.type
(call_expression function: (_) @value arguments: (arguments (function_expression parameters: (_) @parameters) @callback) @arguments)
(formal_parameter (type)? @type (identifier) @name) @parameter
[(field_formal_parameter) (field_initializer) (cascade_section) (initialized_identifier) (static_final_declaration)] @custom
(initialized_variable_declaration (type)? @type name: (_) @name value: (_)? @value) @variable.local
(for_statement name: (_) @variable.local value: (_) @items)
(catch_clause (identifier) @variable.local)
(if_statement condition: (type_test_expression (identifier) @name (type_test (is_operator) @_test (type) @type)) consequence: (_) @scope.narrowed
  (#eq? @_test "is"))

; References
[(superclass type: (_) @inherits) (mixins (type) @inherits) (mixin_declaration (type) @inherits)]
(interfaces (type) @implements)
[(label) (super_formal_parameter) (extension_declaration name: (_))] @custom
(call_expression function: (_) @call arguments: (_) @arguments)
[(new_expression arguments: (_) @arguments) (const_object_expression arguments: (_) @arguments)] @call.whole
[(member_expression) (null_aware_member_expression) (identifier) (type_identifier)] @mention
