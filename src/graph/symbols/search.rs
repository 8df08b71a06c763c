//! Finds symbols by name: by parts of it, or by a misspelling.

use super::{Node, Symbol, Symbols};
use crate::extract::facts::Kind;
use crate::extract::{Role, words};
use crate::index::{FileId, Key};

impl Symbols<'_> {
    /// The symbols whose name, with its container's, holds every word of `query`. Closest names come first.
    pub fn search_symbols(&self, query: &str, is_wanted: impl Fn(FileId) -> bool) -> Vec<Symbol> {
        let query = query.trim().replace("::", ".");
        let squashed = squash(&query);
        let needles = words::stem_prefixes(&query);
        if needles.is_empty() {
            return Vec::new();
        }
        let holds_all = |name: &str| {
            let name = name.to_lowercase();
            needles.iter().all(|needle| name.contains(needle.as_str()))
        };
        let mut symbols = Vec::new();
        for name in self.view.names(Key::Defined, holds_all) {
            let files = self.view.files_with(Key::Defined, &name).into_iter().filter(|&file| is_wanted(file));
            symbols.extend(files.flat_map(|file| self.symbols_named(file, &name)));
        }
        // A member counts through its container's name only if it adds a word of its own.
        let adds_a_word = |symbol: Symbol| {
            needles.iter().any(|needle| self.name(symbol).to_lowercase().contains(needle.as_str()))
        };
        for name in self.view.names(Key::Member, |name| needles.len() > 1 && holds_all(name)) {
            let files = self.view.files_with(Key::Member, &name).into_iter().filter(|&file| is_wanted(file));
            let members =
                files.flat_map(|file| self.symbols_named(file, name.rsplit('.').next().unwrap_or_default()));
            symbols.extend(members.filter(|&symbol| self.member_name(symbol) == name && adds_a_word(symbol)));
        }
        let has_any = |name: &str| needles.iter().any(|needle| name.to_lowercase().contains(needle.as_str()));
        for name in self.view.names(Key::Field, has_any) {
            let fields = self.each_field_named(&name).filter(|field| is_wanted(field.file));
            symbols.extend(fields.filter(|&field| holds_all(&self.member_name(field))));
        }
        symbols.sort_by_cached_key(|&symbol| {
            let (name, member_name) = (self.name(symbol), self.member_name(symbol));
            let readings = [
                name == query || member_name == query,
                squash(name) == squashed || squash(&member_name) == squashed,
                squash(name).starts_with(&squashed),
                holds_all(name),
            ];
            let closeness =
                if self.is_titled(symbol) { None } else { readings.iter().position(|&holds| holds) }
                    .unwrap_or(readings.len());
            let is_aside = self.role(Node::Symbol(symbol)) != Role::Source;
            (
                closeness > 1,
                is_aside,
                self.kind(symbol) == Kind::Field,
                closeness,
                name.len(),
                member_name != name,
                symbol,
            )
        });
        symbols.dedup();
        symbols
    }

    /// Symbols whose name is a few edits from `name`, or holds it. Nearest first.
    pub fn near_symbols(&self, name: &str) -> Vec<Symbol> {
        let wanted = squash(name);
        let allowed = (wanted.len() / 4).clamp(1, 3);
        let distance = |other: &str| {
            let other = squash(other);
            let edits = (other.len().abs_diff(wanted.len()) <= allowed)
                .then(|| strsim::osa_distance(&other, &wanted));
            edits
                .filter(|&edits| edits <= allowed)
                .or((wanted.len() > 3 && other.contains(&wanted)).then(|| allowed + other.len()))
        };
        let mut names = self.view.names(Key::Defined, |other| distance(other).is_some());
        names.sort_by_cached_key(|other| distance(other));
        let definitions = |name: &String| {
            let mut symbols: Vec<_> = self
                .view
                .files_with(Key::Defined, name)
                .into_iter()
                .flat_map(|file| self.symbols_named(file, name))
                .collect();
            symbols.sort_by_key(|&symbol| {
                (self.role(Node::Symbol(symbol)) != Role::Source, self.enclosing(symbol).count())
            });
            symbols.into_iter().take(3)
        };
        names.iter().take(8).flat_map(definitions).collect()
    }

    /// Whether its name is a test's title, not an identifier.
    pub fn is_titled(&self, symbol: Symbol) -> bool {
        matches!(self.kind(symbol), Kind::Test | Kind::Suite)
    }

    /// `Container.name`, or the bare name at the top of a file.
    pub fn member_name(&self, symbol: Symbol) -> String {
        match self.facts(symbol.file).container_name(self.definition(symbol)) {
            Some(container) => format!("{container}.{}", self.name(symbol)),
            None => self.name(symbol).to_owned(),
        }
    }
}

/// Without case and separators, so that `retry_payout` equals `RetryPayout`.
fn squash(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
