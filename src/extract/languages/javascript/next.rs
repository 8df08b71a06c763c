//! The routes of Next.js.

use crate::extract::modules::Project;
use crate::extract::syntax::FileRoute;
use crate::git::path;

const NEXT_HANDLERS: [(&str, &str); 7] = [
    ("GET", "GET"),
    ("POST", "POST"),
    ("PUT", "PUT"),
    ("PATCH", "PATCH"),
    ("DELETE", "DELETE"),
    ("HEAD", "HEAD"),
    ("OPTIONS", "OPTIONS"),
];

/// A file's place is its route. Without `project`, this only says whether the place could be one.
pub fn route_of(project: Option<&dyn Project>, file: &str) -> Option<FileRoute> {
    let (stem, extension) = path::stem_and_extension(file);
    let mut tops = path::ancestors(file)
        .filter(|folder| ["app", "pages"].contains(&path::file_name(folder)))
        .collect::<Vec<_>>();
    tops.reverse();
    let is_next = |top: &&str| {
        let root = path::parent(top)
            .strip_suffix("src")
            .map_or(path::parent(top), |root| root.trim_end_matches('/'));
        project.is_none_or(|project| {
            let depends = project
                .facts(&path::join(root, "package.json"))
                .is_some_and(|facts| facts.dependencies().any(|name| name == "next"));
            depends
                || ["js", "mjs", "ts"]
                    .iter()
                    .any(|ending| project.has_file(&path::join(root, &format!("next.config.{ending}"))))
        })
    };
    // Exports named after methods in `app/**/route.ts` are sign enough.
    let top = tops
        .iter()
        .copied()
        .find(is_next)
        .or(tops.first().copied().filter(|top| stem == "route" && top.ends_with("app")))?;
    let below = &file[top.len() + 1..file.len() - extension.len() - 1];
    let (place, handlers): (_, &[_]) = match (path::file_name(top), stem) {
        _ if below.split('/').any(|name| name.starts_with('_')) => return None,
        ("app", "route") => (path::parent(below), &NEXT_HANDLERS),
        ("app", "page") => (path::parent(below), &[("default", "GET")]),
        ("app", _) => return None,
        _ if below.starts_with("api/") => (below, &[("default", "ANY")]),
        _ => (below, &[("default", "GET")]),
    };
    let place = if stem == "index" { path::parent(place) } else { place };
    let names = place
        .split('/')
        .filter(|name| !(name.starts_with('@') || name.starts_with('(') && name.ends_with(')')));
    Some(FileRoute { framework: "nextjs", path: names.collect::<Vec<_>>().join("/"), handlers })
}
