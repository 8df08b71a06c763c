[(function_definition) (variable_assignment) (command)] @custom
(comment) @comment
(for_statement variable: (_) @variable.local)
; A name in lower case is nearly always local, or is set in too many places to say which is meant.
((variable_name) @mention (#match? @mention "^_*[A-Z]"))
