//! Warnings, which report the limitations of a result.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::Audience;
use crate::message::error::Error;
use crate::message::quote::{self, shorten};

/// The maximum length of [`Warning::worktree_differs`]. A packet always reserves this much, so that the state of the
/// working tree cannot change what is selected.
pub const LOCAL_MESSAGE_BYTES: usize = 130;
/// The maximum number of omitted sources that a warning names.
const MAX_NAMED: usize = 5;
pub const SUBMODULE_REMEDY: &str =
    "`git submodule update --init --recursive`, or `git ctx index` with the same `--source` and `--at`,";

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
    NotErased,
    IgnoredDecision,
    PolicyChanged,
    StaleClaim,
    MissingProof,
    ReviewRequired,
    QuoteNotFound,
    BrokenRecord,
    Conflict,
    MalformedPage,
    UnknownKey,
    NoCriteria,
    Withdrawn,
    UnreadFile,
    NoKnowledge,
    SourceUnavailable,
    SubmoduleMissing,
    VersionDiffers,
    NotChecked,
    UnmatchedReport,
    SkippedFiles,
    UndeclaredEncoding,
    UnresolvedRelations,
    HiddenUses,
    Truncated,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Warning {
    pub code: Code,
    /// One line of Markdown.
    pub message: String,
    /// The same for each audience, where that differs.
    #[serde(skip)]
    wordings: Option<Box<[String; 3]>>,
}

impl Code {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn with_message(self, message: impl Into<String>) -> Warning {
        Warning { code: self, message: message.into(), wordings: None }
    }

    /// For a message that names a flag or a command.
    pub fn with_audience_message(self, message: impl Fn(Audience) -> String) -> Warning {
        Warning {
            wordings: Some(Box::new(Audience::ALL.map(&message))),
            ..self.with_message(message(Audience::CommandLine))
        }
    }
}

impl Warning {
    /// `None` without any path.
    pub fn worktree_differs(paths: &[&str]) -> Option<Self> {
        let named = quote::code(paths.first()?) + &and_others(paths);
        let about = |subject: String| {
            Code::WorktreeDiffers.with_audience_message(|audience| {
                let advice = audience.pick("Add `--worktree` to see them.", "Read them from the disk.");
                format!("Uncommitted edits to {subject} are not shown. {advice}")
            })
        };
        let named = Some(about(named)).filter(|named| named.message.len() <= LOCAL_MESSAGE_BYTES);
        Some(named.unwrap_or_else(|| about(quote::count(paths.len(), "file"))))
    }

    pub fn worded_for(&self, audience: Audience) -> Self {
        self.code.with_message(self.wordings.as_ref().map_or(&self.message, |all| &all[audience as usize]))
    }

    /// `None` without any path.
    pub fn undeclared_encoding(paths: &[&str]) -> Option<Self> {
        let first = quote::code(&shorten(paths.first()?, 120));
        let others = and_others(paths);
        Some(Code::UndeclaredEncoding.with_message(format!(
            "Some text of {first}{others} is garbled, since it is not UTF-8 and declares no known encoding. Declare one in `.gitattributes`, as with `*.c encoding=Shift_JIS`, or in a coding line."
        )))
    }

    /// A packet always reserves space for this warning, too.
    pub fn knowledge_behind() -> Self {
        Code::KnowledgeBehind.with_message("Newer knowledge was fetched. `git ctx sync --pull` merges it.")
    }

    /// Warns about sources or submodules that a result omits. `error` is the reason for the first.
    pub fn left_out(names: &[&String], error: &Error) -> Self {
        let quoted =
            Vec::from_iter(names.iter().take(MAX_NAMED).map(|name| quote::code(&shorten(name, 120))));
        let others = match (&quoted[1..], names.len() - quoted.len()) {
            ([], _) => String::new(),
            (others, 0) => format!(" Also omitted: {}.", others.join(", ")),
            (others, more) => format!(" Also omitted: {} and {more} more.", others.join(", ")),
        };
        let reason = quote::code(&shorten(&error.one_line_summary(), 400));
        Code::SourceUnavailable.with_message(format!("Omitted {}: {reason}.{others}", quoted[0]))
    }

    /// `None` without any path.
    pub fn submodules_missing(paths: &[&str]) -> Option<Self> {
        let first = paths.first()?;
        let remedy = match first.split_once(":/") {
            Some((source, _)) => {
                format!("{} fetches it", quote::code(&format!("git ctx source fetch {source}")))
            }
            None => format!("{SUBMODULE_REMEDY} fetches it"),
        };
        let named = quote::code(&shorten(first, 120)) + &and_others(paths);
        Some(
            Code::SubmoduleMissing.with_message(format!(
                "Not searched: the submodule {named}, whose commit is missing. {remedy}."
            )),
        )
    }

    /// `None` without any path.
    pub fn submodules_not_compared(paths: &[&str]) -> Option<Self> {
        let named = quote::code(&shorten(paths.first()?, 120)) + &and_others(paths);
        Some(Code::SubmoduleMissing.with_message(format!(
            "Not compared: the submodule {named}, whose commit at the base is missing. `git ctx index --at BASE` fetches it."
        )))
    }

    /// Takes each path with its reason. `None` without any.
    pub fn skipped_files(files: &[(&str, &str)]) -> Option<Self> {
        let (path, reason) = files.first()?;
        let others = and_others(files);
        let path = quote::code(&shorten(path, 120));
        Some(Code::SkippedFiles.with_audience_message(|audience| {
            let describe = audience.pick_each("git ctx describe", "code_repo_describe", "git ctx describe");
            format!("Not searched: {path} ({reason}){others}. `{describe}` lists them.")
        }))
    }
}

/// What follows the first of `items`, which is named.
fn and_others<T>(items: &[T]) -> String {
    if items.len() > 1 { format!(" and {} more", items.len() - 1) } else { String::new() }
}

/// Sorts warnings by importance, and joins those with the same code into one line.
pub fn tidy(warnings: &mut Vec<Warning>) {
    warnings.sort_by_key(|warning| warning.code);
    warnings.dedup_by(|later, kept| {
        let is_same = later.code == kept.code;
        if is_same {
            *kept = kept.code.with_audience_message(|audience| {
                format!("{} {}", kept.worded_for(audience).message, later.worded_for(audience).message)
            });
        }
        is_same
    });
}
