(import_declaration) @custom

; Definitions

(class_declaration declaration_kind: ["class" "actor"] name: (_) @name body: (_) @body) @definition.class
(class_declaration declaration_kind: "struct" name: (_) @name body: (_) @body) @definition.struct
(class_declaration declaration_kind: "enum" name: (_) @name body: (_) @body) @definition.enum
(class_declaration declaration_kind: "extension" name: (_) @owner body: (_) @body) @scope.extension
(protocol_declaration name: (_) @name body: (_) @body) @definition.interface
(typealias_declaration "typealias" . (type_identifier) @name "=" . (_) @type) @definition.type
(associatedtype_declaration "associatedtype" . (type_identifier) @name) @definition.type
[(function_declaration) (protocol_function_declaration) (init_declaration)
 (property_declaration) (protocol_property_declaration) (enum_entry)] @custom

[(comment) (multiline_comment)] @comment
(attribute) @attribute
(function_declaration (modifiers (property_modifier) @mark.static))
(source_file (_ (modifiers (visibility_modifier) @mark.private (#any-of? @mark.private "private" "fileprivate"))))
(function_declaration (modifiers (attribute) @mark.test (#match? @mark.test "^@Test\\b")))
(function_declaration "func" . (simple_identifier) @mark.test_name (#match? @mark.test_name "^test"))

; Scopes and the names they bind

[(lambda_literal) (subscript_declaration) (deinit_declaration) (willset_didset_block)] @scope.function
[(for_statement) (if_statement) (while_statement) (do_statement) (catch_block) (switch_entry)] @scope

(type_parameter . (type_identifier) @name (user_type)? @type) @parameter.type
[(call_expression) (constructor_expression) (parameter) (lambda_parameter) (if_statement) (guard_statement) (while_statement)] @custom
(for_statement item: (pattern bound_identifier: (_) @variable.local) collection: (_) @items)
[(for_statement item: (_) @variable.local) (pattern bound_identifier: (_) @variable.local)
 (pattern (value_binding_pattern) (pattern) @variable.local)]

; References

(class_declaration declaration_kind: "class" ":" . (inheritance_specifier inherits_from: (_) @inherits))
(protocol_declaration (inheritance_specifier inherits_from: (_) @inherits))
(class_declaration (inheritance_specifier) @custom)
(property_declaration (modifiers (attribute) @custom))
(value_argument_label) @ignore
[(prefix_expression operation: "." target: (simple_identifier) @custom) (pattern . "." . (simple_identifier) @custom)]
[(navigation_expression) (user_type)] @mention
(simple_identifier) @mention
