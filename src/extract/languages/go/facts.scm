[(import_spec) (package_clause)] @custom
(source_file (comment) @custom (#match? @custom "^//go:build "))

; Definitions

(function_declaration name: (_) @name result: (_)? @type body: (_)? @body) @definition.function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name result: (_)? @type body: (_)? @body) @definition.method
(method_elem name: (_) @name result: (_)? @type) @definition.method
(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @definition.struct
(type_spec name: (_) @name type: (interface_type "{" @body)) @definition.interface
(type_spec name: (_) @name) @definition.type
(type_alias name: (_) @name type: (_) @type) @definition.type

(call_expression function: (identifier) @_runner arguments: (argument_list . (interpreted_string_literal) @name (func_literal body: (_) @body))
  (#match? @_runner "^F?(It|Specify)$")) @definition.test
(call_expression function: (identifier) @_runner arguments: (argument_list . (interpreted_string_literal) @name (func_literal body: (_) @body))
  (#match? @_runner "^F?(Describe|Context|When)$")) @definition.suite
(comment) @comment
(function_declaration name: (_) @mark.test_name (#match? @mark.test_name "^(Test|Benchmark|Fuzz|Example)([^a-z]|$)"))
(method_declaration name: (_) @mark.test_name (#match? @mark.test_name "^Test[^a-z]"))

; Scopes and the names they bind

(func_literal body: (_) @body) @scope.function
(function_type) @scope.function
[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
 (expression_case) (type_case) (default_case) (communication_case)] @scope
(field_declaration type: [(struct_type) (interface_type)] @scope.unbound)

(type_parameter_declaration name: (identifier) @name type: (_) @type) @parameter.type
(parameter_declaration name: (identifier) @name type: (_) @type) @parameter
(variadic_parameter_declaration name: (identifier) @parameter)
(const_spec name: (identifier) @name type: (_)? @type) @variable.constant
(var_spec name: (identifier) @name type: (_) @type) @variable
(var_spec . name: (identifier) @name value: (expression_list . (_) @value)) @variable
(var_spec name: (identifier) @name value: (_) @after) @variable
(short_var_declaration left: (_) @name right: (_) @value) @variable.local
(range_clause left: (_) @variable.local) @value
[(receive_statement left: (_) @name right: (_) @after)
 (type_switch_statement alias: (_) @name value: (_) @after)] @variable.local
(field_declaration name: (_) @name type: (_) @type) @field
(field_declaration !name type: [(type_identifier) @name (qualified_type name: (_) @name)] @type) @field

; References

(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: (_) @inherits))))
(type_spec type: (interface_type (type_elem . [(type_identifier) (qualified_type) (generic_type)] @inherits .)))
(composite_literal) @custom
(assignment_statement left: (expression_list . (selector_expression) .) right: (expression_list . (identifier) .)) @custom
(keyed_element key: (literal_element (identifier) @ignore))
(type_conversion_expression type: (generic_type type: (_) @call))
(call_expression function: (index_expression operand: (identifier) @call index: [(identifier) (selector_expression)] @_type)
  (#match? @_type "^([A-Z]|[a-z]+\\.[A-Z]|(u?int|float|complex)\\d*$|(string|bool|byte|rune|error|any)$)"))
(call_expression function: (_) @call)
[(selector_expression) (qualified_type)] @mention
[(identifier) (type_identifier)] @mention
