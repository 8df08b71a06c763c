[(using_directive) (namespace_declaration) (file_scoped_namespace_declaration)] @custom

; Definitions

[(class_declaration name: (_) @name body: (_)? @body) (record_declaration name: (_) @name body: (_)? @body)] @definition.class
(struct_declaration name: (_) @name body: (_)? @body) @definition.struct
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(interface_declaration name: (_) @name body: (_)? @body) @definition.interface
(delegate_declaration name: (_) @name) @definition.type
(method_declaration returns: (_) @type name: (_) @name parameters: (_) @parameters body: (_)? @body) @definition.method
(constructor_declaration name: (_) @name parameters: (_) @parameters body: (_)? @body) @definition.method
(local_function_statement type: (_) @type name: (_) @name parameters: (_) @parameters body: (_)? @body) @definition.function
(property_declaration type: (_) @type name: (_) @name [(accessor_list) (arrow_expression_clause)] @body) @definition.property

(comment) @comment
(attribute_list) @attribute
((modifier) @mark.static (#eq? @mark.static "static"))
([(class_declaration (modifier) @mark.open) (struct_declaration (modifier) @mark.open)
  (record_declaration (modifier) @mark.open) (interface_declaration (modifier) @mark.open)] (#eq? @mark.open "partial"))
(parameter (modifier) @mark.extension (#eq? @mark.extension "this"))
(attribute name: (_) @mark.test
  (#match? @mark.test "(^|\\.)(\\w*Fact|\\w*Theory|Test|TestCase|TestCaseSource|TestMethod|DataTestMethod)$"))

; Scopes and the names they bind

(lambda_expression body: (_) @body) @scope.function
[(anonymous_method_expression) (operator_declaration) (conversion_operator_declaration) (indexer_declaration)] @scope.function
[(block) (for_statement) (foreach_statement) (catch_clause) (using_statement) (switch_section) (switch_expression_arm)] @scope

(type_parameter name: (_)) @custom
(invocation_expression function: (_) @value arguments: (argument_list (argument
  (lambda_expression parameters: [(implicit_parameter) @name (parameter_list) @parameters]) @callback)) @arguments)
(parameter type: (_)? @type name: (_) @name) @parameter
(parameter_list type: (_) @type name: (_) @parameter)
(implicit_parameter) @parameter
[(field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name) @variable))
 (event_field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name) @variable))]
(variable_declaration type: (_) @type (variable_declarator name: (_) @name "=" . (_) @value) @variable.local)
(variable_declaration type: (_) @type (variable_declarator name: (_) @name) @variable.local)
(foreach_statement type: (_) @type left: (identifier) @variable.local right: (_) @items)
[(declaration_pattern type: (_) @type name: (_) @variable.local)
 (declaration_expression type: (_) @type name: (_) @variable.local)
 (catch_declaration type: (_) @type name: (_) @variable.local)]
(parenthesized_variable_designation (identifier) @variable.local)

; References

(interface_declaration (base_list (_) @inherits))
([(class_declaration (base_list . [(identifier) (generic_name) (qualified_name)] @inherits))
  (record_declaration (base_list . [(identifier) (generic_name) (qualified_name)] @inherits))]
  (#not-match? @inherits "^([\\w.]+\\.)?I[A-Z]"))
(primary_constructor_base_type type: (_) @inherits)
[(class_declaration (base_list) @custom) (record_declaration (base_list) @custom) (struct_declaration (base_list) @custom)]
[(argument name: (_) @ignore) (attribute_argument name: (_) @ignore)]
[(enum_member_declaration) (initializer_expression) (with_expression) (property_pattern_clause)] @custom
(invocation_expression function: (identifier) @ignore (#eq? @ignore "nameof"))
(invocation_expression function: (_) @call arguments: (_) @arguments)
(object_creation_expression arguments: (_)? @arguments) @call.whole
[(constructor_initializer) (implicit_object_creation_expression)] @custom
[(member_access_expression) (member_binding_expression) (qualified_name)] @mention
[(variable_declaration type: (identifier) @mention.type)
 (parameter type: (identifier) @mention.type)
 (property_declaration type: (identifier) @mention.type)
 (method_declaration returns: (identifier) @mention.type)
 (nullable_type type: (identifier) @mention.type)
 (array_type type: (identifier) @mention.type)
 (cast_expression type: (identifier) @mention.type)
 (typeof_expression type: (identifier) @mention.type)
 (type_argument_list (identifier) @mention.type)]
(identifier) @mention
