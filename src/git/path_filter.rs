//! Matches paths against patterns that a user gave.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::path::{self, WILDCARDS};
use crate::message::error::{Error, Result};

/// The size limit for all globs together. Compiling them takes a few hundred times that in memory.
const MAX_GLOB_BYTES: usize = 64 << 10;

/// Accepts a path that any pattern matches, or every path if there are no patterns. As in git's pathspecs, a pattern is
/// a file, a directory, or a glob in which `*` also matches `/`.
#[derive(Clone, Default)]
pub struct PathFilter {
    literals: Vec<String>,
    globs: GlobSet,
}

impl PathFilter {
    pub fn new(patterns: &[String]) -> Result<Self> {
        let (mut literals, mut globs) = (Vec::new(), GlobSetBuilder::new());
        let invalid = |cause: globset::Error| {
            Error::usage("a path pattern is not a valid glob")
                .cause(&cause)
                .hint("write a literal `[`, `{` or `*` as `[[]`, `[{]` or `[*]`")
        };
        if patterns.iter().filter(|pattern| pattern.contains(WILDCARDS)).map(String::len).sum::<usize>()
            > MAX_GLOB_BYTES
        {
            return Err(Error::usage(format!(
                "the globs are over {} in total, the limit",
                crate::message::quote::size(MAX_GLOB_BYTES)
            )));
        }
        for pattern in patterns {
            let literal = path::from_argument(pattern)?;
            if literal.contains(WILDCARDS) {
                for glob in [literal.clone(), format!("{literal}/**")] {
                    globs.add(GlobBuilder::new(&glob).build().map_err(invalid)?);
                }
            }
            // Directory names such as `[id]` are common, so a glob also matches itself literally.
            literals.push(literal);
        }
        Ok(Self { literals, globs: globs.build().map_err(invalid)? })
    }

    /// For one pattern and one path. Most patterns need not be compiled for that.
    pub fn is_match(pattern: &str, file: &str) -> bool {
        let compiled = || Self::new(&[pattern.to_owned()]).is_ok_and(|filter| filter.accepts(file));
        path::is_within(file, path::start_of_glob(pattern))
            && (path::takes_whole_start(pattern) || compiled())
    }

    pub fn is_empty(&self) -> bool {
        self.literals.is_empty()
    }

    /// A pattern that names no source applies to every source.
    pub fn accepts_in_any_source(&self, whole: &str) -> bool {
        self.accepts(whole) || path::split_source(whole).is_some_and(|(_, own)| self.accepts(own))
    }

    pub fn accepts(&self, path: &str) -> bool {
        self.literals.is_empty()
            || self.literals.iter().any(|literal| path::is_within(path, literal))
            || self.globs.is_match(path)
    }
}
