(comment) @comment
(unary_operator operator: "@" operand: (call target: (identifier) @_name) (#any-of? @_name "doc" "spec" "impl" "tag" "deprecated")) @attribute
(unary_operator operator: "@" operand: (call target: (identifier) @_name (arguments (string) @mark.doc)) (#any-of? @_name "doc" "moduledoc"))

; What gives names their meaning comes first.
(call target: (identifier) @_word (#match? @_word "^(def\\w*|alias|import|use|require|test|describe|field|belongs_to|has_many|has_one)$")) @custom
[(unary_operator operator: ["@" "&"]) (map (struct)) (binary_operator operator: "|>" right: (identifier)) (call) (alias)] @custom
