//! Symbols, relations and tests as answers give them: plain values that outlive the view.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};

use super::{Basis, Edge, Graph, Node, Object, Predicate, RelatedTest, SymbolId};
use crate::extract::facts::Text;
use crate::extract::file_kind::language_name;
use crate::extract::terms;
use crate::git::path;

#[derive(Clone, Debug, Serialize)]
pub struct SymbolRecord {
    pub id: SymbolId,
    pub name: String,
    pub kind: &'static str,
    pub language: &'static str,
    pub path: String,
    pub start_line: u32,
    pub end_line: u32,
    pub signature: String,
    /// The first paragraph of its documentation.
    pub doc: String,
    /// Whether that is a comment above `start_line`, and so no part of its code.
    #[serde(skip)]
    pub doc_is_above: bool,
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
    EnumString,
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RelationRecord {
    pub subject: SymbolId,
    pub predicate: Predicate,
    /// An id or, if unresolved, the name as written.
    pub object: String,
    pub status: Status,
    pub path: String,
    pub line: u32,
}

#[derive(Clone, Debug, Serialize)]
pub struct TestRecord {
    pub id: SymbolId,
    pub path: String,
    pub line: u32,
    /// One line of Markdown.
    pub reason: String,
}

impl Status {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl From<Basis> for Status {
    fn from(basis: Basis) -> Self {
        match basis {
            Basis::Exact => Self::Exact,
            Basis::Possible | Basis::Name | Basis::SharedName | Basis::CommonName => Self::Inferred,
            Basis::Unresolved | Basis::Outside => Self::Unresolved,
        }
    }
}

impl Graph<'_> {
    pub fn symbol_record(&self, node: Node) -> SymbolRecord {
        let (file, path) = (node.file(), self.path(node));
        let whole = SymbolRecord {
            id: self.id(node),
            name: path::file_name(path).to_owned(),
            kind: "package",
            language: language_name(self.view.path(file)),
            path: path.to_owned(),
            start_line: 1,
            end_line: 1,
            signature: String::new(),
            doc: String::new(),
            doc_is_above: false,
        };
        match node {
            Node::Folder(..) => whole,
            Node::File(_) => SymbolRecord {
                kind: "file",
                end_line: terms::line_count(self.view.terms(file)).max(1),
                ..whole
            },
            Node::Symbol(symbol) => {
                let (facts, definition) = (self.facts(file), self.definition(symbol));
                SymbolRecord {
                    name: self.name(symbol).to_owned(),
                    kind: definition.kind.name(),
                    start_line: definition.start_line.get(),
                    end_line: definition.end_line.get(),
                    signature: facts.text(definition.signature).to_owned(),
                    doc: facts.text(definition.doc).to_owned(),
                    doc_is_above: definition.doc != Text::EMPTY
                        && definition.doc_line < definition.start_line,
                    ..whole
                }
            }
        }
    }

    pub fn relation_record(&self, edge: &Edge<'_>) -> RelationRecord {
        RelationRecord {
            subject: self.id(edge.subject),
            predicate: edge.predicate,
            object: match edge.object {
                Object::Node(node) => self.id(node).to_string(),
                Object::Name(name) => name.to_owned(),
            },
            status: edge.basis.into(),
            path: self.view.path(edge.file).to_owned(),
            line: edge.line,
        }
    }

    pub fn test_record(&self, test: &RelatedTest) -> TestRecord {
        TestRecord {
            id: self.id(test.node),
            path: self.path(test.node).to_owned(),
            line: test.node.symbol().map_or(1, |symbol| self.definition(symbol).start_line.get()),
            reason: test.reason.clone(),
        }
    }
}
