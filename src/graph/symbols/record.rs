//! A symbol as it appears in output: a plain value that outlives the view.

use super::ids::SymbolId;
use super::{Node, Symbols};
use serde::Serialize;

use crate::extract::facts::Text;
use crate::extract::terms;
use crate::git::path;
use crate::index::serialize_by_source;

#[derive(Clone, Debug, Serialize)]
#[serde(remote = "Self")]
pub struct SymbolRecord {
    pub id: SymbolId,
    pub source: String,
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

serialize_by_source!(SymbolRecord { source: id, path; });

impl Symbols<'_> {
    pub fn symbol_record(&self, node: Node) -> SymbolRecord {
        let (file, path) = (node.file(), self.path(node));
        let whole = SymbolRecord {
            id: self.id(node),
            source: self.source(file),
            name: path::file_name(path).to_owned(),
            kind: "package",
            language: self.view.file(file).format.language_name(self.view.path(file)),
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
}
