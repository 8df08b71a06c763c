//! A relation between two nodes, and how certain it is.

use super::symbols::Node;
use crate::index::FileId;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Predicate {
    Calls,
    References,
    Inherits,
    Implements,
    Overrides,
    Imports,
    Requests,
}

/// What a reference does with a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FieldAccess {
    Read,
    Write,
}

impl Predicate {
    /// Whether the subject runs or uses the object, as opposed to importing or extending it.
    pub fn is_use(self) -> bool {
        matches!(self, Self::Calls | Self::References | Self::Requests)
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Why an edge exists, most certain first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Resolution {
    /// Scope, imports and known types lead to this definition and no other.
    Exact,
    /// They lead to several, or to one that a subclass or a field can replace.
    Possible,
    /// The receiver's type is unknown, and this is the only method of that name.
    Name,
    /// The same, but it is one of a few.
    SharedName,
    /// The same, but built-in types have a method of that name too.
    CommonName,
    /// Nothing was found, or too many candidates.
    Unresolved,
    /// The target is known to be outside the repository.
    Outside,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Object<'v> {
    Node(Node),
    /// An unresolved target, as written.
    Name(&'v str),
}

/// The order of the fields sorts edges by where they are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge<'v> {
    pub file: FileId,
    pub line: u32,
    pub subject: Node,
    pub predicate: Predicate,
    pub object: Object<'v>,
    /// Set for a reference to a field or a property.
    pub access: Option<FieldAccess>,
    pub resolution: Resolution,
}

impl<'v> Edge<'v> {
    pub(super) fn new(
        subject: Node,
        predicate: Predicate,
        object: Object<'v>,
        line: u32,
        resolution: Resolution,
    ) -> Self {
        Self { file: subject.file(), line, subject, predicate, object, access: None, resolution }
    }

    pub fn target(&self) -> Option<Node> {
        if let Object::Node(node) = self.object { Some(node) } else { None }
    }

    pub fn is_use(&self) -> bool {
        self.predicate.is_use()
    }
}

/// Sorts edges by location, and keeps the most certain of any that say the same thing on one line.
pub(super) fn tidy(edges: &mut Vec<Edge<'_>>) {
    edges.sort_unstable();
    edges.dedup_by(|later, kept| Edge { resolution: kept.resolution, ..*later } == *kept);
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Exact,
    Inferred,
    Unresolved,
}

impl Status {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl From<Resolution> for Status {
    fn from(resolution: Resolution) -> Self {
        match resolution {
            Resolution::Exact => Self::Exact,
            Resolution::Possible | Resolution::Name | Resolution::SharedName | Resolution::CommonName => {
                Self::Inferred
            }
            Resolution::Unresolved | Resolution::Outside => Self::Unresolved,
        }
    }
}
