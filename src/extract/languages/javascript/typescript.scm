; Types, and the forms of JavaScript that can carry one.

[(function_declaration name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body)
 (generator_function_declaration name: (_) @name body: (_) @body)
 (function_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @type)] @definition.function
(variable_declarator name: (identifier) @name
  value: [(arrow_function parameters: (_)? @parameters return_type: (_)? @type body: (_) @body)
          (function_expression parameters: (_) @parameters return_type: (_)? @type body: (_) @body)])
  @definition.function
[(method_definition name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body)
 (method_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @type)
 (abstract_method_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @type)
 (property_signature name: (_) @name type: (type_annotation (function_type parameters: (_) @parameters return_type: (_) @type)))] @definition.method
(public_field_definition name: (_) @name
  value: [(arrow_function parameters: (_)? @parameters return_type: (_)? @type body: (_) @body) (function_expression body: (_) @body)]) @definition.method
; A field that may hold a function can be called, and so is a symbol. One that is closed to others holds a collaborator.
(public_field_definition name: (_) @name type: (type_annotation [(function_type) (type_query)]) @type) @definition.property
((public_field_definition name: (_) @name type: (type_annotation [(type_identifier) (generic_type)]) @type !value) @definition.property
  (#not-match? @definition.property "^((private|protected|readonly|declare) |#|@)"))
(abstract_class_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body @type) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(enum_body) @custom
[(variable_declarator type: (_) value: (object) @custom) (as_expression . (object) @custom) (satisfies_expression . (object) @custom)
 (return_statement (object) @custom) (arguments (object) @custom)]
(type_alias_declaration name: (_) @name value: (_) @type) @definition.type
[(internal_module name: (identifier) @name body: (_) @body) (module name: (_) @name body: (_) @body)] @definition.module

[(function_signature name: (_) @mark.secondary) (method_signature name: (_) @mark.secondary)]

[(function_type) (constructor_type) (call_signature) (construct_signature) (index_signature) (conditional_type)] @scope.function
(type_annotation (object_type) @scope.unbound)
(type_arguments (object_type) @scope.unbound)

(type_parameter name: (_) @name constraint: (constraint (_) @type)?) @parameter.type
[(infer_type . (type_identifier) @parameter.type) (mapped_type_clause name: (_) @parameter.type)]
[(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name type: (_)? @type value: (_)? @value)
 (public_field_definition name: (_) @name type: (_)? @type value: (_)? @value)
 (property_signature name: (_) @name type: (_) @type)] @field
[(required_parameter pattern: (identifier) @name type: (_) @type)
 (optional_parameter pattern: (identifier) @name type: (_) @type)] @parameter
(required_parameter pattern: (object_pattern) @name type: (_) @type) @parameter
[(variable_declarator type: (_) @type value: (arrow_function parameters: (_) @parameters) @callback)
 (arrow_function return_type: (_) @type body: (arrow_function parameters: (_) @parameters) @callback)
 (_ return_type: (_) @type body: (statement_block (return_statement
   [(arrow_function parameters: (_) @parameters) (function_expression parameters: (_) @parameters)] @callback)))]
(call_expression function: (_) @value arguments: (arguments
  [(arrow_function parameters: (_) @parameters) (arrow_function parameter: (_) @name) (function_expression parameters: (_) @parameters)]
  @callback) @arguments)
(variable_declarator name: (identifier) @name type: (_) @type value: (_)? @value) @variable

[(extends_clause value: (_) @inherits) (extends_type_clause type: (_) @inherits)]
(implements_clause (_) @implements)
