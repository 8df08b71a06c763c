//! Turns a blob into facts and terms. Pure: the result depends on the bytes and the [`Format`] alone, never on
//! the path, another file or the clock, so it can be stored by blob id.

pub mod attributes;
pub mod config;
pub mod facts;
pub mod file_kind;
#[cfg(feature = "web")]
pub mod highlight;
pub mod languages;
pub mod lines;
pub mod modules;
pub mod owners;
pub mod prose;
pub mod review_settings;
pub mod rules;
pub mod semantics;
mod syntax;
pub mod terms;
pub mod text;
pub mod versions;
pub mod words;

use std::sync::OnceLock;

use facts::{Facts, FactsBuilder};
pub use file_kind::{Format, Role};
use languages::LANGUAGES;
use syntax::{Grammar, Rules};
pub use syntax::{Language, METHODS, Purpose};
use text::Decoded;
pub use text::Skip;

/// What a text blob says.
pub struct Extraction {
    /// As it was given, with the language that a script's first line names.
    pub format: Format,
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
            Self::Abandoned => Some("parsing exceeded the step limit"),
        }
    }
}

pub fn extract(format: Format, bytes: &[u8]) -> Result<Extraction, Skip> {
    let Decoded { text, is_lossy } = text::decode(bytes, format.encoding())?;
    let format = format.of_script(&text);
    let script = format.language().and_then(|language| language.script).map(|script| script(&text));
    let words = script.as_ref().and_then(|script| script.words.as_deref()).unwrap_or(&text);
    if text::is_minified(words) {
        return Err(Skip::Minified);
    }
    let mut builder = FactsBuilder::default();
    let mut parse = Parse::Complete;
    if let Some(language) = format.language() {
        parse = syntax::extract(language, loaded(language), &text, script.as_ref(), &mut builder);
    }
    if let Some(manifest) = format.manifest() {
        match (manifest.read)(&text) {
            Some(settings) => settings.iter().for_each(|(key, value)| builder.add_setting(key, value)),
            None => parse = Parse::Partial,
        }
    }
    let facts = builder.encode();
    let terms = terms::encode(words, Facts::decode(&facts).expect("facts were just encoded"));
    Ok(Extraction {
        format,
        facts,
        terms,
        parse: if is_lossy && parse != Parse::Abandoned { Parse::Undecodable } else { parse },
    })
}

/// A language's grammar and queries, read on first use. `None` if it has no grammar.
fn loaded(language: &Language) -> Option<&'static (Grammar, Rules)> {
    static LOADED: [OnceLock<(Grammar, Rules)>; LANGUAGES.len()] =
        [const { OnceLock::new() }; LANGUAGES.len()];
    let grammar = language.grammar?;
    let position = LANGUAGES.iter().position(|known| std::ptr::eq(*known, language))?;
    Some(LOADED[position].get_or_init(|| {
        let grammar = Grammar::new(grammar());
        let rules = Rules::compile(language, &grammar);
        (grammar, rules)
    }))
}
