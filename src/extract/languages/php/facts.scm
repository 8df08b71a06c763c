[(namespace_definition) (namespace_use_declaration)] @custom

; Definitions

(class_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(trait_declaration name: (_) @name body: (_) @body) @definition.trait
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(method_declaration name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_)? @body) @definition.method
(function_definition name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body) @definition.function
(anonymous_class) @custom
(expression_statement (function_call_expression function: (name) @_runner
  arguments: (arguments . (argument [(string) (encapsed_string)] @name) . (argument [(anonymous_function) (arrow_function)] @body))
  (#any-of? @_runner "it" "test")) @definition.test)

(comment) @comment
(attribute_list) @attribute
(method_declaration (static_modifier) @mark.static)
(attribute . [(name) (qualified_name)] @mark.test (#match? @mark.test "(^|\\\\)Test$"))
(method_declaration name: (_) @mark.test_name (#match? @mark.test_name "^test"))
((comment) @_doc . (method_declaration name: (_) @mark.test_name) (#match? @_doc "@test\\b"))
(return_statement (_) @return)

; Scopes and the names they bind

[(anonymous_function body: (_) @body) (arrow_function body: (_) @body)] @scope.function

(property_promotion_parameter type: (_)? @type name: (variable_name (name) @field))
(property_declaration type: (_)? @type (property_element name: (variable_name (name) @field)))
[(simple_parameter type: (_)? @type name: (_) @name) (property_promotion_parameter type: (_)? @type name: (_) @name)] @parameter
(variadic_parameter name: (_) @parameter)
(const_element . (name) @name) @variable.constant
(enum_case) @custom
(scoped_call_expression scope: (name) name: (name) @_method (#match? @_method "^dispatch(Sync|If|Unless|AfterResponse)?$")) @custom
(assignment_expression left: (member_access_expression object: (_) @_self name: (name) @name) right: (_) @value (#eq? @_self "$this")) @field
(assignment_expression left: (variable_name) @name right: (_) @value) @variable.local
(assignment_expression left: (list_literal) @variable.local)
(foreach_statement "as" . (_) @variable.local)
(catch_clause type: (_) @type name: (_) @variable.local)
(if_statement condition: (parenthesized_expression (binary_expression left: (variable_name) @name operator: "instanceof" right: (_) @type))
  body: (_) @scope.narrowed)

; References

[(class_declaration (base_clause (_) @inherits)) (interface_declaration (base_clause (_) @inherits))]
[(class_declaration (class_interface_clause (_) @implements)) (enum_declaration (class_interface_clause (_) @implements))]
(use_declaration [(name) (qualified_name)] @inherits)
(argument name: (_) @ignore)
[(function_call_expression arguments: (_) @arguments) (member_call_expression arguments: (_) @arguments)
 (nullsafe_member_call_expression arguments: (_) @arguments) (scoped_call_expression arguments: (_) @arguments)
 (object_creation_expression (arguments)? @arguments)] @call.whole
[(named_type [(name) (qualified_name)] @mention)
 (attribute . [(name) (qualified_name)] @mention)
 (class_constant_access_expression . [(name) (qualified_name)] @mention)
 (scoped_call_expression scope: [(name) (qualified_name)] @mention)
 (binary_expression right: [(name) (qualified_name)] @mention)
 (argument (name) @mention)]
[(member_access_expression) (nullsafe_member_access_expression) (scoped_property_access_expression) (class_constant_access_expression)] @mention
