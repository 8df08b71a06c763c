//! What Rails and Laravel derive from the name of a resource.

/// English endings only, as the frameworks' defaults have them.
pub fn singular(name: &str) -> String {
    let endings = [
        ("people", "person"),
        ("children", "child"),
        ("statuses", "status"),
        ("movies", "movie"),
        ("series", "series"),
        ("ies", "y"),
        ("sses", "ss"),
        ("xes", "x"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("ss", "ss"),
        ("us", "us"),
        ("news", "news"),
        ("s", ""),
    ];
    let replaced =
        endings.iter().find_map(|(plural, one)| Some(format!("{}{one}", name.strip_suffix(plural)?)));
    replaced.unwrap_or_else(|| name.to_owned())
}

pub fn plural(name: &str) -> String {
    match name.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if singular(name) != name => name.to_owned(),
        None if name.ends_with(['s', 'x']) || name.ends_with("ch") || name.ends_with("sh") => {
            format!("{name}es")
        }
        None => format!("{name}s"),
    }
}

/// `line_item` is `LineItem`.
pub fn camel(name: &str) -> String {
    let capitalize = |word: &str| {
        word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect::<String>()
    };
    name.split('_').map(capitalize).collect()
}

/// `LineItem` is `line_item`.
pub fn snake(name: &str) -> String {
    let mut parts = Vec::new();
    crate::extract::words::each_part(name, |part| parts.push(part.to_lowercase()));
    parts.join("_")
}

/// Two parts of a path, with one slash between them and none around.
pub fn below(outer: &str, inner: &str) -> String {
    // An optional part brings its own slash.
    let slash = if inner.starts_with("(/") { "" } else { "/" };
    format!("{outer}{slash}{}", inner.trim_matches('/')).trim_matches('/').to_owned()
}
