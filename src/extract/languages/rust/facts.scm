[(use_declaration) (extern_crate_declaration) (mod_item !body)] @custom
[(attribute_item) (inner_attribute_item) (visibility_modifier) (lifetime) (label) (macro_rule)] @ignore

; Definitions

(function_item name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body) @definition.function
(function_signature_item name: (_) @name parameters: (_) @parameters return_type: (_)? @type) @definition.function
[(struct_item name: (_) @name body: (field_declaration_list)? @body) (union_item name: (_) @name body: (_) @body)] @definition.struct
(enum_item name: (_) @name body: (_) @body) @definition.enum
(trait_item name: (_) @name body: (_) @body) @definition.trait
[(type_item name: (_) @name type: (_) @type) (associated_type name: (_) @name)] @definition.type
(mod_item name: (_) @name body: (_) @body) @definition.module
(macro_definition name: (_) @name) @definition.macro
[(const_item name: (identifier) @name type: (_) @type) (static_item name: (identifier) @name type: (_) @type)] @definition.constant

(attribute_item) @attribute
[(line_comment) (block_comment)] @comment
(attribute_item (attribute . [(identifier) (scoped_identifier)] @mark.test)
  (#match? @mark.test "(^|::)(test|rstest|test_case|quickcheck|wasm_bindgen_test)$"))
((attribute_item) @mark.test_support (#match? @mark.test_support "^#\\[cfg\\((all\\()?test\\b"))

; Scopes and the names they bind

(impl_item trait: (_)? @contract type: (_) @owner body: (_) @body) @scope.extension
(closure_expression body: (_) @body) @scope.function
[(block) (match_arm) (if_expression) (while_expression) (for_expression)] @scope

(type_parameter name: (_) @name bounds: (_)? @type) @parameter.type
(where_predicate left: (type_identifier) @name bounds: (_) @type) @parameter.type
(parameter pattern: (_) @name type: (_) @type) @parameter
(call_expression function: (_) @value arguments: (arguments (closure_expression parameters: (_) @parameters) @callback) @arguments)
(closure_parameters) @parameter
(let_declaration pattern: (_) @name type: (_)? @type value: (_)? @value) @variable.local
[(let_condition pattern: (_) @name value: (_) @value) (for_expression pattern: (_) @name value: (_) @items)] @variable.local
(match_expression value: (_) @value body: (match_block (match_arm pattern: (match_pattern . (_) @variable.local))))
(field_declaration name: (_) @name type: (_) @type) @field
(struct_item body: (ordered_field_declaration_list) @custom)
[(enum_variant) (struct_expression) (token_tree)] @custom

; References

(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @inherits))
(macro_invocation macro: (_) @call.macro)
; Building an enum's variant is a use of the enum, not a call.
(call_expression function: (_) @mention (#match? @mention "^(Some|Ok|Err)$|^([a-z_0-9]+::)*[A-Z]\\w*::[A-Z]\\w*$"))
(call_expression function: (field_expression) @call arguments: (_) @arguments)
(call_expression function: (_) @call)
[(scoped_identifier) (scoped_type_identifier) (field_expression)] @mention
[(identifier) (type_identifier)] @mention
