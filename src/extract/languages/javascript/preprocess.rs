//! Rewrites valid TypeScript that the grammar misparses, keeping every offset.

/// `None` if there is nothing to rewrite. It works line by line; the caller uses the real text if that misleads.
pub fn preprocess_types(source: &str) -> Option<String> {
    let mut preprocessed = String::with_capacity(source.len());
    let (mut previous, mut is_changed) = ("", false);
    for line in source.split_inclusive('\n') {
        let code = line.trim();
        // In `interface F { (a: A): B \n <T>(t: T): C }`, the grammar takes `<T>` for arguments of `B`.
        let ends_member = previous.ends_with(|last: char| last.is_alphanumeric() || ">]}'\"".contains(last))
            && !previous.ends_with("=>");
        if code.starts_with('<') && !code.starts_with("</") && ends_member && line.starts_with([' ', '\t']) {
            preprocessed.extend([";", &line[1..]]);
            is_changed = true;
        } else if let Some(rest) = line.strip_prefix("export type *") {
            preprocessed.extend(["export      *", rest]);
            is_changed = true;
        } else {
            preprocessed.push_str(line);
        }
        if !code.is_empty() && !code.starts_with(['/', '*']) {
            previous = code;
        }
    }
    // It knows no type arguments on a tagged template, but does on a call that gives the tag.
    let is_tagged = preprocessed.contains("}>`\n ");
    if is_tagged {
        preprocessed = preprocessed.replace("}>`\n ", "}>()`");
    }
    (is_changed || is_tagged).then_some(preprocessed)
}
