//! The one extractor that all languages share.
//!
//! [`parse`] gets syntax trees, [`rules`] runs a language's queries over them and fills a [`Draft`], and [`finish`]
//! turns the draft into facts, using [`scopes`] and [`bind`] to replace local names by what they stand for.
//! Before that, [`routers`] adds what the file does with HTTP routers. [`mine`] then adds
//! the claims that the source makes about itself.

mod bind;
mod declare;
mod draft;
mod finish;
mod inference;
mod mine;
mod outline;
mod parse;
mod route_paths;
mod routers;
mod rules;
mod scopes;
mod spaces;
mod terms;

pub use declare::{Given, Part};
pub use draft::{Declares, Draft, child_after, child_of_kind, field, last_child, leaves, named_children};
pub use route_paths::Piece;
pub use routers::{Call, Router, Walker};
pub use rules::Rules;
pub use terms::{Term, TermId};

use super::Parse;
use super::facts::FactsBuilder;
use super::languages::Language;

pub fn extract(language: &'static Language, source: &str, facts: &mut FactsBuilder) -> Parse {
    let script = language.script.map(|script| script(source));
    let (source, made_names) = (script.as_deref().unwrap_or(source), typed_arena::Arena::new());
    let (trees, parse) = parse::parse(language, source);
    let rules = language.rules.get_or_init(|| Rules::compile(language));
    let mut draft = Draft::new(language, source, &made_names);
    rules.apply(&trees, &mut draft);
    let has_all_routes = routers::follow(language.web, &trees, &mut draft);
    finish::finish(draft, facts);
    mine::mine(language.syntax.mining, &trees, source, facts);
    if has_all_routes { parse } else { Parse::Abandoned }
}
