//! What an answer says about its own limits.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::quote::{self, shorten};

/// The longest that [`Warning::worktree_differs`] gets. A packet sets this much aside whatever the state of the
/// work tree, so that the state cannot change what is selected.
pub const LOCAL_MESSAGE_BYTES: usize = 130;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Code {
    NoMatch,
    Unchanged,
    PinBehind,
    WorktreeDiffers,
    KnowledgeBehind,
    RemoteRewound,
    NotSynced,
    StaleClaim,
    MissingProof,
    ReviewRequired,
    QuoteNotFound,
    BrokenRecord,
    Conflict,
    MalformedPage,
    UnknownKey,
    NoKnowledge,
    SourceUnavailable,
    UnmatchedReport,
    SkippedFiles,
    UnresolvedRelations,
    Truncated,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Warning {
    pub code: Code,
    /// One line of Markdown.
    pub message: String,
}

impl Code {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn says(self, message: impl Into<String>) -> Warning {
        Warning { code: self, message: message.into() }
    }
}

impl Warning {
    /// `None` without any path.
    pub fn worktree_differs(paths: &[&str]) -> Option<Self> {
        let message = |subject: String| {
            format!("Uncommitted edits to {subject} are not shown. Add `--worktree` to see them.")
        };
        let others = match paths.len().checked_sub(1)? {
            0 => String::new(),
            others => format!(" and {others} more"),
        };
        let named =
            Some(message(quote::code(paths[0]) + &others)).filter(|text| text.len() <= LOCAL_MESSAGE_BYTES);
        Some(Code::WorktreeDiffers.says(named.unwrap_or_else(|| message(quote::count(paths.len(), "file")))))
    }

    /// A packet always sets its length aside, too.
    pub fn knowledge_behind() -> Self {
        Code::KnowledgeBehind.says("Newer knowledge was fetched. `git ctx sync --pull` merges it.")
    }

    /// Takes each path with its reason. `None` without any.
    pub fn skipped_files(files: &[(&str, &str)]) -> Option<Self> {
        let (path, reason) = files.first()?;
        let others = if files.len() > 1 { format!(" and {} more", files.len() - 1) } else { String::new() };
        let path = quote::code(&shorten(path, 120));
        Some(
            Code::SkippedFiles
                .says(format!("Not searched: {path} ({reason}){others}. `git ctx describe` lists them.")),
        )
    }
}

/// Orders warnings by weight, and joins those of one code into one line.
pub fn tidy(warnings: &mut Vec<Warning>) {
    warnings.sort_by_key(|warning| warning.code);
    warnings.dedup_by(|later, kept| {
        let is_same = later.code == kept.code;
        if is_same {
            kept.message = format!("{} {}", kept.message, later.message);
        }
        is_same
    });
}
