[(package) (import) (field) (map_field) (oneof_field) (enum_field)] @custom

(message (message_name) @name (message_body) @body) @definition.struct
(enum (enum_name) @name (enum_body) @body) @definition.enum
(service (service_name) @name "{" @body) @definition.interface
(rpc (rpc_name) @name) @definition.method
(comment) @comment

[(message_or_enum_type) (extend (full_ident))] @custom
