//! The stored form of an assertion: the checks attached to a claim, and their known exceptions.

use serde::{Deserialize, Serialize};

use super::canonical::Canonical;
use crate::codec::is_default;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assertion {
    #[serde(flatten)]
    pub rules: Rules,
    /// The known exceptions: violations that existed when the assertion was written, and are allowed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exceptions: Vec<Exception>,
}

/// All of them must pass.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rules {
    #[serde(skip_serializing_if = "is_default")]
    pub must_match: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub never_match: Vec<String>,
    /// Each is the id of a symbol, or an external name.
    #[serde(skip_serializing_if = "is_default")]
    pub must_call: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub never_use: Vec<String>,
    /// Globs. A use may lie in any of them.
    #[serde(skip_serializing_if = "is_default")]
    pub only_used_from: Vec<String>,
}

/// One known exception. It stores a hash of the line and not its text, since the assertion may exist to keep secrets
/// out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Exception {
    pub path: String,
    pub sha256: String,
}

/// The target that an assertion requires or forbids. Its kind is fixed when it is written, so that a deleted symbol is
/// never mistaken for an unused package.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AssertionTarget<'u> {
    Symbol(&'u str),
    Paths(&'u str),
    Package(&'u str),
}

impl<'u> AssertionTarget<'u> {
    /// `None` without the prefix of a kind.
    pub fn parse(text: &'u str) -> Option<Self> {
        match text.split_once(':')? {
            ("symbol", id) => Some(Self::Symbol(id)),
            ("path", glob) => Some(Self::Paths(glob)),
            ("package", name) => Some(Self::Package(name)),
            _ => None,
        }
    }

    pub fn stored(self) -> String {
        match self {
            Self::Symbol(id) => format!("symbol:{id}"),
            Self::Paths(glob) => format!("path:{glob}"),
            Self::Package(name) => format!("package:{name}"),
        }
    }
}

impl Rules {
    /// Each list, under the name of its field.
    pub fn lists(&self) -> [(&'static str, &[String]); 5] {
        [
            ("must_match", &self.must_match),
            ("never_match", &self.never_match),
            ("must_call", &self.must_call),
            ("never_use", &self.never_use),
            ("only_used_from", &self.only_used_from),
        ]
    }

    pub fn targets(&self) -> impl Iterator<Item = AssertionTarget<'_>> {
        self.must_call.iter().chain(&self.never_use).filter_map(|target| AssertionTarget::parse(target))
    }
}

impl Assertion {
    pub(super) fn sort(&mut self) {
        let Rules { must_match, never_match, must_call, never_use, only_used_from } = &mut self.rules;
        for list in [must_match, never_match, must_call, never_use, only_used_from] {
            list.sort();
            list.dedup();
        }
        self.exceptions.sort();
    }

    pub(super) fn id(&self) -> String {
        let lists = self.rules.lists().into_iter();
        let encoding =
            lists.fold(Canonical::new("assertion"), |encoding, (name, list)| encoding.each(name, list));
        let add = |encoding: Canonical, exception: &Exception| {
            encoding.field("exception.path", &exception.path).field("exception.sha256", &exception.sha256)
        };
        self.exceptions.iter().fold(encoding, add).id()
    }
}
