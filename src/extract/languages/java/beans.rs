//! The getters and setters that Lombok, Kotlin and records make for a field.

use crate::extract::languages::resources::camel;
use crate::extract::semantics::Fields;

pub const FIELDS: Fields = Fields { apart_from_methods: true, behind_accessor, accessors, ..Fields::USUAL };

fn behind_accessor(method: &str) -> Option<(String, bool)> {
    let (verb, rest) =
        ["get", "is", "set", "with"].into_iter().find_map(|verb| Some((verb, method.strip_prefix(verb)?)))?;
    let first = rest.chars().next().filter(|first| first.is_uppercase())?;
    Some((first.to_lowercase().chain(rest.chars().skip(1)).collect(), matches!(verb, "set" | "with")))
}

fn accessors(field: &str) -> Vec<String> {
    ["get", "is", "set", "with"].map(|verb| format!("{verb}{}", camel(field))).to_vec()
}
