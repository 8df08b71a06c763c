; Shared by C and C++. Comes after the patterns that are C++'s alone.

[(preproc_params) (preproc_defined)] @ignore
[(enumerator) (initializer_pair)] @custom
(assignment_expression left: (field_expression) right: (identifier)) @custom
[(preproc_ifdef name: (_) @ignore) (preproc_def name: (_) @ignore)]
(call_expression function: (_) @call arguments: (_) @arguments)
[(struct_specifier name: (type_identifier) @mention.type)
 (union_specifier name: (type_identifier) @mention.type)
 (enum_specifier name: (type_identifier) @mention.type)]
[(identifier) (type_identifier) (field_expression)] @mention
