//! The sources that a request asks for.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::knowledge::format::OWN_SOURCE;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SourceSet {
    /// `self` and every registered one.
    All,
    Named(BTreeSet<String>),
}

#[derive(Clone, Default)]
pub struct Sources {
    /// `None` means `self`, or a server's own.
    pub one: Option<String>,
    pub several: Option<SourceSet>,
}

impl Sources {
    pub fn new(names: impl IntoIterator<Item = String>, is_all: bool) -> Self {
        let mut names = BTreeSet::from_iter(names);
        match names.len() {
            _ if is_all => Self { one: None, several: Some(SourceSet::All) },
            0 | 1 => Self { one: names.pop_first(), several: None },
            _ => Self { one: None, several: Some(SourceSet::Named(names)) },
        }
    }

    pub fn is_given(&self) -> bool {
        self.one.is_some() || self.several.is_some()
    }
}

impl SourceSet {
    /// Whether it includes the literal name `self`. Aliases do not count.
    pub fn has_self(&self) -> bool {
        match self {
            Self::All => true,
            Self::Named(names) => names.contains(OWN_SOURCE),
        }
    }
}
