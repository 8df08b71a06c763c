; The members of a component that is written as an object of options.

(pair key: (property_identifier) @owner
  value: (object (method_definition name: (_) @name body: (_) @body) @definition.method)
  (#any-of? @owner "methods" "computed" "watch"))

