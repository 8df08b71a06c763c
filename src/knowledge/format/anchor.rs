//! The stored form of an anchor: a link to exact text in one source at one commit.

use serde::{Deserialize, Serialize};

use super::FormatError;
use super::canonical::{Canonical, digest};
use crate::codec::hex;
use crate::codec::is_default;
use crate::extract::lines::LineRange;
use crate::git::path;

pub const MAX_STORED_TEXT_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Anchor {
    pub source: String,
    pub commit: String,
    /// Whether the text comes from uncommitted changes on top of `commit`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dirty: bool,
    pub path: String,
    /// Both are 0 for an imported anchor on a whole file.
    #[serde(default, skip_serializing_if = "is_default")]
    pub start_line: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub end_line: u32,
    /// The symbol or file that is cited as a whole.
    #[serde(default, skip_serializing_if = "is_default")]
    pub symbol: Option<String>,
    /// The symbol that contains the cited lines.
    #[serde(default, skip_serializing_if = "is_default")]
    pub within: Option<String>,
    /// How many other copies of the cited lines their symbol or file had. A copy must not be mistaken for the original.
    #[serde(default, skip_serializing_if = "is_default")]
    pub twins: usize,
    /// Where indentation has meaning: the first word of each line that the cited lines are indented below.
    #[serde(default, skip_serializing_if = "is_default")]
    pub under: Option<String>,
    /// Only an imported anchor lacks it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sha256: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: Option<String>,
}

/// What an anchor cites. A symbol is given by the part of its id after `#`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target<'a> {
    File,
    Symbol(&'a str),
    Lines { within: Option<&'a str> },
}

impl Anchor {
    pub fn target(&self) -> Target<'_> {
        let local = |id| str::strip_prefix(id, &self.path)?.strip_prefix('#');
        match self.symbol.as_deref() {
            Some(id) => local(id).map_or(Target::File, Target::Symbol),
            None => Target::Lines { within: self.within.as_deref().and_then(local) },
        }
    }

    pub fn lines(&self) -> LineRange {
        if self.start_line == 0 { 1..=u32::MAX } else { self.start_line..=self.end_line }
    }

    /// What a user would type to cite the same place.
    pub fn label(&self) -> String {
        self.symbol.clone().unwrap_or_else(|| format!("{}:{}-{}", self.path, self.start_line, self.end_line))
    }

    /// Whether both cite the same text as the same thing. Only this much is part of a claim's id.
    pub fn identity(&self) -> impl Ord + use<'_> {
        (&self.source, &self.path, &self.symbol, &self.within, &self.sha256, self.twins, &self.under)
    }

    pub(super) fn encode(&self, encoding: Canonical) -> Canonical {
        encoding
            .field("anchor.source", &self.source)
            .field("anchor.path", &self.path)
            .each("anchor.symbol", &self.symbol)
            .each("anchor.within", &self.within)
            .each("anchor.sha256", &self.sha256)
            .each("anchor.twins", (self.twins > 0).then(|| self.twins.to_string()))
            .each("anchor.under", &self.under)
    }

    pub fn check(&self) -> Result<(), FormatError> {
        let has_lines = (1..=self.end_line).contains(&self.start_line);
        let flaw = if !is_commit_id(&self.commit) {
            "no full commit id"
        } else if self.path.is_empty() || path::follow("", &self.path).as_ref() != Some(&self.path) {
            "a path that is not a normalized relative path"
        } else if !has_lines && (self.target() != Target::File || self.start_line > 0) {
            "an empty range of lines"
        } else if self.text.as_deref().is_some_and(|text| Some(digest(text)) != self.sha256) {
            "text that does not match its hash"
        } else {
            return Ok(());
        };
        Err(format!("an anchor has {flaw}"))
    }
}

impl<'a> Target<'a> {
    /// The symbol that it is, or lies in.
    pub fn symbol(self) -> Option<&'a str> {
        match self {
            Self::Symbol(local) => Some(local),
            Self::Lines { within } => within,
            Self::File => None,
        }
    }
}

pub fn is_commit_id(text: &str) -> bool {
    [40, 64].contains(&text.len()) && hex::is_digits(text)
}
