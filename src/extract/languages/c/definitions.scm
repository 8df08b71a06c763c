; Shared by C and C++.

[(preproc_if) (preproc_ifdef) (preproc_elif) (preproc_include)] @custom

; Definitions

(preproc_function_def name: (_) @name) @definition.macro
(preproc_def name: (_) @name value: (_)) @definition.constant
[(struct_specifier name: (type_identifier) @name body: (_) @body)
 (union_specifier name: (type_identifier) @name body: (_) @body)] @definition.struct
(enum_specifier name: (type_identifier) @name body: (_) @body) @definition.enum
[(function_definition) (type_definition) (declaration) (field_declaration) (parameter_declaration)] @custom

(comment) @comment
[(preproc_function_def name: (_) @mark.unscoped) (preproc_def name: (_) @mark.unscoped value: (_))]
[(function_definition (storage_class_specifier) @mark.private (#eq? @mark.private "static"))
 (declaration (storage_class_specifier) @mark.private (#eq? @mark.private "static"))]
(function_definition declarator: (function_declarator declarator: (identifier) @mark.test_name) (#match? @mark.test_name "^test_?[A-Z_a-z]"))

; Scopes

[(compound_statement) (for_statement) (if_statement)] @scope
(field_declaration type: [(struct_specifier !name) (union_specifier !name)] @scope.unbound)
