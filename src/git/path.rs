//! Paths inside a repository: relative to its root, with `/` between names, and always valid UTF-8.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::{MAIN_SEPARATOR, Path};

use crate::message::error::{Error, Result};

pub const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

/// Converts a name from git to text. A byte that is not UTF-8 becomes `\xNN`, so distinct names stay distinct.
pub fn from_bytes(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    Cow::Owned(text)
}

/// The parent directory of `path`. The root is the empty string.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// Splits the file name at its last dot. A name without one has an empty extension.
pub fn stem_and_extension(path: &str) -> (&str, &str) {
    let name = file_name(path);
    name.rsplit_once('.').unwrap_or((name, ""))
}

/// The directories that contain `path`, nearest first, ending with the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| (!folder.is_empty()).then(|| parent(folder)))
}

/// How many names two paths have in common at their start.
pub fn shared_folders(one: &str, other: &str) -> usize {
    one.split('/').zip(other.split('/')).take_while(|(own, given)| own == given).count()
}

pub fn join(folder: &str, name: &str) -> String {
    match (folder, name) {
        ("", only) | (only, "") => only.to_owned(),
        _ => format!("{folder}/{name}"),
    }
}

/// Follows `relative` from `folder`, through `.` and `..`. `None` if it leaves the repository.
pub fn follow(folder: &str, relative: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in folder.split('/').chain(relative.split('/')) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()?),
            _ => names.push(name),
        }
    }
    Some(names.join("/"))
}

/// Reads a path that a user gave, with `/` or the system's own separator.
pub fn from_argument(argument: &str) -> Result<String> {
    let plain = argument.replace(MAIN_SEPARATOR, "/");
    follow("", &plain).filter(|_| !Path::new(argument).has_root()).ok_or_else(|| {
        Error::failure(format!("`{argument}` is outside the repository"))
            .hint("give a path inside the repository, relative to its root")
    })
}

/// A path in another source, as multi-source output writes it: `ledger:/core/book.py`.
pub fn of_source(source: &str, path: &str) -> String {
    join(&format!("{source}:"), path)
}

/// The reverse of [`of_source`]. `None` for a plain path, and for a URL.
pub fn split_source(path: &str) -> Option<(&str, &str)> {
    let (first, rest) = path.split_once('/').unwrap_or((path, ""));
    Some((first.strip_suffix(':')?, rest)).filter(|(source, _)| !source.is_empty() && !rest.starts_with('/'))
}

/// Whether `path` is `folder` itself or lies below it.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// `path` relative to a directory that contains it.
pub fn relative<'p>(path: &'p str, folder: &str) -> &'p str {
    path[folder.len()..].trim_start_matches('/')
}

/// Whether a glob matches all that lies in its [`start_of_glob`].
pub fn takes_whole_start(glob: &str) -> bool {
    ["", "*", "**"].contains(&glob[start_of_glob(glob).len()..].trim_start_matches('/'))
}

/// The file or directory that contains everything a glob can match.
pub fn start_of_glob(glob: &str) -> &str {
    glob.find(WILDCARDS).map_or(glob, |at| parent(&glob[..at]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn following_cannot_leave_the_repository() {
        assert_eq!(follow("a/b", "../c/./d").as_deref(), Some("a/c/d"));
        assert_eq!(follow("a", "../../c"), None);
    }

    #[test]
    fn a_backslash_separates_only_where_the_system_says_so() {
        assert_eq!(from_argument(r".\a\b").unwrap(), if cfg!(windows) { "a/b" } else { r".\a\b" });
        assert_eq!(from_argument(r"C:\a").is_err(), cfg!(windows));
        assert!(from_argument("/a").is_err());
    }

    #[test]
    fn a_folder_is_matched_by_whole_names() {
        assert!(is_within("src/a.rs", "src"));
        assert!(!is_within("src2/a.rs", "src"));
        assert_eq!(ancestors("a/b/c").collect::<Vec<_>>(), ["a/b", "a", ""]);
    }

    #[test]
    fn bytes_outside_utf8_are_spelled_out() {
        assert_eq!(from_bytes(b"caf\xe9.py"), "caf\\xE9.py");
    }
}
