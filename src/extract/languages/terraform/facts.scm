(config_file (body [(block) (attribute)] @custom))
(comment) @comment
(variable_expr) @custom
