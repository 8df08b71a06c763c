[(package_declaration) (import_declaration)] @custom

; Definitions

[(class_declaration name: (_) @name body: (_) @body) (record_declaration name: (_) @name body: (_) @body)] @definition.class
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
[(interface_declaration name: (_) @name body: (_) @body)
 (annotation_type_declaration name: (_) @name body: (_) @body)] @definition.interface
(method_declaration type: (_) @type name: (_) @name parameters: (_) @parameters body: (_)? @body) @definition.method
(annotation_type_element_declaration type: (_) @type name: (_) @name) @definition.method
(constructor_declaration name: (_) @name parameters: (_) @parameters body: (_) @body) @definition.method
(compact_constructor_declaration name: (_) @name body: (_) @body) @definition.method
[(object_creation_expression (class_body)) (enum_constant) (switch_label)] @custom

[(line_comment) (block_comment)] @comment
[(annotation) (marker_annotation)] @attribute
(method_declaration (modifiers "static" @mark.static))
(method_declaration (modifiers [(annotation name: (_) @mark.test) (marker_annotation name: (_) @mark.test)])
  (#match? @mark.test "(^|\\.)(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory)$"))
(method_declaration (modifiers "public") name: (_) @mark.test_name (#match? @mark.test_name "^test"))

; Scopes and the names they bind

(lambda_expression body: (_) @body) @scope.function
[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement) (switch_rule)] @scope

(type_parameter (type_identifier) @name (type_bound . (_) @type)?) @parameter.type
(formal_parameter type: (_) @type name: (_) @name) @parameter
(spread_parameter (variable_declarator name: (_) @parameter))
(method_invocation arguments: (argument_list
  (lambda_expression parameters: [(identifier) @name (inferred_parameters) @parameters]) @callback) @arguments) @value
(lambda_expression parameters: [(identifier) (inferred_parameters)] @parameter)
(catch_formal_parameter (catch_type) @type name: (_) @name) @variable.local
(_ type: (_) @type declarator: (variable_declarator name: (_) @name value: (_)? @value) @variable)
(resource type: (_) @type name: (_) @name value: (_) @value) @variable.local
(enhanced_for_statement type: (_) @type name: (_) @variable.local value: (_) @items)
(instanceof_expression right: (_) @type name: (_) @variable.local)
(type_pattern . (_) @type (identifier) @variable.local)

; References

(superclass (_) @inherits)
(extends_interfaces (type_list (_) @inherits))
(super_interfaces (type_list (_) @implements))
[(element_value_pair key: (_) @ignore) (labeled_statement . (identifier) @ignore)]
[(method_invocation arguments: (_) @arguments)
 (object_creation_expression arguments: (_) @arguments)
 (explicit_constructor_invocation arguments: (_) @arguments)] @call.whole
[(method_reference) (field_access) (scoped_type_identifier) (scoped_identifier)] @mention
[(identifier) (type_identifier)] @mention
