//! Matches paths against one pattern from a file such as `.gitignore` or CODEOWNERS.

use gix::glob::wildmatch::Mode;

use super::path;

#[derive(Clone)]
pub struct Pattern {
    glob: String,
    is_anchored: bool,
    is_for_folders: bool,
}

impl Pattern {
    /// As in git, a pattern with a slash before its end starts at the root, and any other matches a name at any depth.
    pub fn new(text: &str) -> Self {
        let glob = text.trim_end_matches('/');
        Self {
            glob: glob.trim_start_matches('/').to_owned(),
            is_anchored: glob.contains('/'),
            is_for_folders: text.ends_with('/'),
        }
    }

    /// Whether it matches the file itself.
    pub fn matches(&self, file: &str) -> bool {
        !self.is_for_folders && self.fits(file)
    }

    /// Whether it matches the file, or a directory that contains it.
    pub fn covers(&self, file: &str) -> bool {
        self.glob.is_empty()
            || self.matches(file)
            || path::ancestors(file).any(|folder| !folder.is_empty() && self.fits(folder))
    }

    fn fits(&self, whole: &str) -> bool {
        match self.is_anchored {
            true if self.glob.matches("**").nth(1).is_some() => fits_by_names(&self.glob, whole),
            true => wildmatch(&self.glob, whole),
            false => wildmatch(&self.glob, path::file_name(whole)),
        }
    }
}

/// For text that is not a path, with only `*` and `?` as wildcards.
pub fn matches_wildcards(pattern: &str, text: &str) -> bool {
    let escaped = pattern.replace('\\', r"\\").replace('[', r"\[");
    gix::glob::wildmatch(escaped.as_str().into(), text.into(), Mode::empty())
}

fn wildmatch(glob: &str, text: &str) -> bool {
    gix::glob::wildmatch(glob.into(), text.into(), Mode::NO_MATCH_SLASH_LITERAL)
}

/// Backtracking takes exponential time over several `**`. This keeps track of how many names the glob can have used up.
fn fits_by_names(glob: &str, whole: &str) -> bool {
    let names: Vec<&str> = whole.split('/').collect();
    let (mut used, mut parts) = (vec![0], glob.split('/').peekable());
    while let (Some(&fewest), Some(part)) = (used.first(), parts.next()) {
        used = match part {
            // At the end of a pattern, it matches everything inside a directory.
            "**" => (fewest + usize::from(parts.peek().is_none())..=names.len()).collect(),
            _ => used
                .into_iter()
                .filter(|&at| names.get(at).is_some_and(|name| wildmatch(part, name)))
                .map(|at| at + 1)
                .collect(),
        };
    }
    used.contains(&names.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matching_by_names_agrees_with_git() {
        let all = |parts: &[&str]| {
            let longer = |paths: &Vec<String>| {
                Some(
                    paths
                        .iter()
                        .flat_map(|start| parts.iter().map(move |part| format!("{start}/{part}")))
                        .collect(),
                )
            };
            let shortest = parts.iter().map(|part| part.to_string()).collect();
            std::iter::successors(Some(shortest), longer).take(4).flatten().collect::<Vec<String>>()
        };
        for glob in all(&["a", "*", "**"]) {
            for file in all(&["a", "b"]) {
                assert_eq!(fits_by_names(&glob, &file), wildmatch(&glob, &file), "{glob} {file}");
            }
        }
        assert!(!Pattern::new(&format!("{}b", "**/a/".repeat(30))).covers(&format!("{}c", "a/".repeat(90))));
    }
}
