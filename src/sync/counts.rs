//! Counts the files of the knowledge base by kind.

use serde::Serialize;

use crate::codec::is_default;
use crate::git::{MANIFEST, ObjectId, Trees};
use crate::knowledge::format::layout::Role;
use crate::message::error::Result;
use crate::message::quote::count;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    pub claims: usize,
    pub reviews: usize,
    pub pages: usize,
    pub sources: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub redactions: usize,
    /// `structure.yaml`, conflicts, and files of a later format version.
    pub other_files: usize,
}

impl Counts {
    pub fn between(trees: &Trees, old: ObjectId, new: ObjectId) -> Result<Self> {
        Ok(Self::of(trees.diff(old, new)?.keys().map(String::as_str).filter(|path| *path != MANIFEST)))
    }

    pub fn of<'p>(paths: impl Iterator<Item = &'p str>) -> Self {
        let mut counts = Self::default();
        for path in paths {
            *match Role::of(path) {
                Role::Claim => &mut counts.claims,
                Role::Review => &mut counts.reviews,
                Role::Redaction => &mut counts.redactions,
                Role::Page => &mut counts.pages,
                Role::Source => &mut counts.sources,
                Role::Structure | Role::Other => &mut counts.other_files,
            } += 1;
        }
        counts
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, more: Self) {
        self.claims += more.claims;
        self.reviews += more.reviews;
        self.pages += more.pages;
        self.sources += more.sources;
        self.redactions += more.redactions;
        self.other_files += more.other_files;
    }
}

/// As in "2 claims, 1 page", or "nothing".
impl std::fmt::Display for Counts {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let all = [
            (self.claims, "claim"),
            (self.reviews, "review"),
            (self.pages, "page"),
            (self.sources, "source"),
            (self.redactions, "redaction"),
            (self.other_files, "other file"),
        ];
        let parts: Vec<String> = all
            .into_iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, noun)| count(number, noun))
            .collect();
        formatter.write_str(&if parts.is_empty() { "nothing".to_owned() } else { parts.join(", ") })
    }
}
