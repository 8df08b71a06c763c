//! Turns a blob into facts and terms. Pure: the result depends on the bytes and the [`Format`] alone, never on
//! the path, another file or the clock, so it can be stored by blob id.

pub mod attributes;
pub mod config;
pub mod facts;
pub mod file_kind;
pub mod languages;
pub mod lines;
pub mod modules;
pub mod owners;
pub mod prose;
pub mod rules;
pub mod semantics;
mod syntax;
pub mod terms;
pub mod text;
pub mod words;

use facts::{Facts, FactsBuilder};
pub use file_kind::{Format, Role};
pub use syntax::{Language, METHODS};
use text::Decoded;
pub use text::Skip;

/// What a text blob says.
pub struct Extraction {
    /// Encoded; read with [`Facts::decode`].
    pub facts: Vec<u8>,
    /// Encoded; read with [`terms::decode`].
    pub terms: Vec<u8>,
    pub parse: Parse,
}

/// How well a file's syntax was understood. Its words are indexed in every case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parse {
    Complete,
    /// It has syntax errors, or syntax that the grammar does not know.
    Partial,
    /// Parsing took far more steps than real code of this size does.
    Abandoned,
    /// Some of its bytes mean nothing in its encoding, which is UTF-8 unless it declares another.
    Undecodable,
}

impl Parse {
    /// Why some symbols may be missing.
    pub fn flaw(self) -> Option<&'static str> {
        match self {
            Self::Complete => None,
            Self::Partial => Some("syntax error, or syntax that the parser does not know"),
            Self::Undecodable => Some("not UTF-8, nor in an encoding that it declares"),
            Self::Abandoned => Some("parsing took over the limit of steps"),
        }
    }
}

pub fn extract(format: Format, bytes: &[u8]) -> Result<Extraction, Skip> {
    let Decoded { text, is_lossy } = text::decode(bytes, format.encoding())?;
    if text::is_minified(&text) {
        return Err(Skip::Minified);
    }
    let mut builder = FactsBuilder::default();
    let mut parse = Parse::Complete;
    if let Some(language) = format.language() {
        parse = syntax::extract(language, &text, &mut builder);
    }
    if let Some(manifest) = format.manifest() {
        match (manifest.read)(&text) {
            Some(settings) => settings.iter().for_each(|(key, value)| builder.add_setting(key, value)),
            None => parse = Parse::Partial,
        }
    }
    let facts = builder.encode();
    let terms = terms::encode(&text, Facts::decode(&facts).expect("facts were just encoded"));
    Ok(Extraction {
        facts,
        terms,
        parse: if is_lossy && parse != Parse::Abandoned { Parse::Undecodable } else { parse },
    })
}

/// Starts to compile the queries that these files will need, which takes longer than parsing a few of them.
pub fn prepare_for<'p>(paths: impl IntoIterator<Item = &'p String>) {
    let languages: Vec<_> = paths.into_iter().filter_map(|path| Format::of(path).language()).collect();
    std::thread::spawn(move || {
        for language in languages {
            syntax::rules_of(language);
        }
    });
}
