[(namespace_definition) (using_declaration) (namespace_alias_definition)] @custom

(class_specifier name: (type_identifier) @name body: (_) @body) @definition.class
[(class_specifier name: (qualified_identifier) body: (_)) (struct_specifier name: (qualified_identifier) body: (_))] @custom
[(class_specifier name: (template_type name: (_) @name) body: (_) @body)
 (struct_specifier name: (template_type name: (_) @name) body: (_) @body)] @definition.class
(alias_declaration name: (_) @name type: (_) @type) @definition.type
(namespace_definition !name body: (declaration_list [(function_definition) (class_specifier) (struct_specifier) (declaration)] @mark.private))

(lambda_expression body: (_) @body) @scope.function
[(for_range_loop) (catch_clause)] @scope
[(template_declaration) (for_range_loop) (optional_parameter_declaration)] @custom

(base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @inherits)
(friend_declaration) @custom
(template_function name: (identifier) @ignore (#match? @ignore "_cast$"))
[(new_expression arguments: (_)? @arguments) (compound_literal_expression value: (_) @arguments)] @call.whole
(field_initializer . (field_identifier) @call [(argument_list) (initializer_list)] @arguments (#match? @call "^[A-Z]"))
(field_initializer . (field_identifier) @custom)
(field_initializer . (qualified_identifier) @call [(argument_list) (initializer_list)] @arguments)
(call_expression function: (qualified_identifier name: (template_function name: (_) @_maker)) arguments: (_) @arguments
  (#any-of? @_maker "make_unique" "make_shared")) @call.whole
(call_expression function: (qualified_identifier) @call arguments: (_) @arguments)
(qualified_identifier) @mention
